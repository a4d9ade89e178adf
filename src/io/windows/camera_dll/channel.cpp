#include "channel.hpp"

#include <sddl.h>

namespace gobo::vcam {
namespace {

/// Room for a token's user or a descriptor's owner.
struct alignas(8) SidBuffer {
    std::array<std::uint8_t, 256> bytes{};
};

PSID owner_in(PSECURITY_DESCRIPTOR security) {
    PSID owner = nullptr;
    BOOL by_default = FALSE;
    GetSecurityDescriptorOwner(security, &owner, &by_default);
    return owner;
}

}  // namespace

Channel::Channel() {
    HANDLE opened = nullptr;
    if (OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &opened) == FALSE) return;
    const win32::Handle token(opened);
    SidBuffer user;
    DWORD size = 0;
    wchar_t* text = nullptr;
    if (GetTokenInformation(opened, TokenUser, &user, sizeof user, &size) == FALSE ||
        ConvertSidToStringSidW(reinterpret_cast<TOKEN_USER*>(&user)->User.Sid, &text) == FALSE) {
        return;
    }
    user_.reset(text);
    // The user owns it, and has all access. Nobody else has any, and nothing is inherited.
    std::array<wchar_t, 512> rules{};
    wsprintfW(rules.data(), L"O:%sD:P(A;;GA;;;%s)", text, text);
    PSECURITY_DESCRIPTOR security = nullptr;
    ConvertStringSecurityDescriptorToSecurityDescriptorW(rules.data(), SDDL_REVISION_1, &security, nullptr);
    security_.reset(security);
}

/// The 1 is the version of the layout, since a program may hold an older filter.
Channel::Name Channel::name(const wchar_t* part, int number) const {
    Name text{};
    wsprintfW(text.data(), L"Local\\GoboCamera1-%s-%s-%d", user_ ? user_.get() : L"", part, number);
    return text;
}

HANDLE Channel::checked_owner(HANDLE object, bool must_be_new) const {
    const bool is_second = must_be_new && GetLastError() == ERROR_ALREADY_EXISTS;
    win32::Handle held(object);
    SidBuffer about;
    DWORD size = 0;
    if (!held || is_second || !security_ ||
        GetKernelObjectSecurity(object, OWNER_SECURITY_INFORMATION, &about, sizeof about, &size) == FALSE) {
        return nullptr;
    }
    PSID owner = owner_in(&about);
    return owner != nullptr && EqualSid(owner, owner_in(security_.get())) != FALSE ? held.release() : nullptr;
}

HANDLE Channel::make_memory(const Name& name, std::size_t size, bool must_be_new) const {
    SECURITY_ATTRIBUTES own{sizeof own, security_.get(), FALSE};
    return checked_owner(CreateFileMappingW(INVALID_HANDLE_VALUE, &own, PAGE_READWRITE, 0, size, name.data()),
                         must_be_new);
}

win32::SharedMemory Channel::make_feeder() const {
    return {make_memory(name(L"feeder", 0), sizeof(FeedFormat), true), sizeof(FeedFormat)};
}

win32::SharedMemory Channel::make_slot(int reader) const {
    return {make_memory(name(L"hatch", reader), slot_size, false), slot_size};
}

win32::Handle Channel::make_signal(int reader) const {
    SECURITY_ATTRIBUTES own{sizeof own, security_.get(), FALSE};
    return win32::Handle(checked_owner(CreateEventW(&own, FALSE, FALSE, name(L"bell", reader).data()), true));
}

win32::SharedMemory Channel::open_feeder() const {
    return {checked_owner(OpenFileMappingW(FILE_MAP_READ | READ_CONTROL, FALSE, name(L"feeder", 0).data())),
            sizeof(FeedFormat), FILE_MAP_READ};
}

win32::SharedMemory Channel::open_slot(int reader) const {
    return {checked_owner(OpenFileMappingW(FILE_MAP_READ | FILE_MAP_WRITE | READ_CONTROL, FALSE,
                                           name(L"hatch", reader).data())),
            slot_size};
}

win32::Handle Channel::open_signal(int reader) const {
    return win32::Handle(
        checked_owner(OpenEventW(EVENT_MODIFY_STATE | READ_CONTROL, FALSE, name(L"bell", reader).data())));
}

}  // namespace gobo::vcam
