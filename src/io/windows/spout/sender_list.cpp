#include "sender_list.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>
#include <set>

#include "fail.hpp"
#include "text.hpp"

namespace gobo::spout {
namespace {

constexpr std::size_t slot_size = 256;
constexpr const wchar_t* names_map = L"SpoutSenderNames";
constexpr const wchar_t* active_map = L"ActiveSenderName";

/// A change to the list is worth a longer wait than a frame is.
constexpr DWORD list_timeout = 1000;

/// The map that has a sender's name.
struct Record {
    SenderInfo sender_info;
    std::uint32_t usage = 0;
    std::array<char, 256> program{};
    std::uint32_t flags = 0;
};
static_assert(sizeof(Record) == 280);

/// Gobo's own code page is UTF-8, whatever the other programs' is.
UINT system_page() {
    static const UINT page = [] {
        std::array<wchar_t, 16> digits{};
        DWORD size = sizeof digits;
        RegGetValueW(HKEY_LOCAL_MACHINE, L"System\\CurrentControlSet\\Control\\Nls\\CodePage", L"ACP",
                     RRF_RT_REG_SZ, nullptr, digits.data(), &size);
        const auto number = static_cast<UINT>(std::wcstoul(digits.data(), nullptr, 10));
        return number > 0 && IsValidCodePage(number) != FALSE ? number : 1252;
    }();
    return page;
}

std::string as_stored(const std::string& name) {
    return win32::narrow(win32::wide(name), system_page());
}

std::string as_utf8(const std::string& stored) {
    return win32::narrow(win32::wide(stored, system_page()));
}

std::size_t most_senders() {
    DWORD most = 0;
    DWORD size = sizeof most;
    RegGetValueW(HKEY_CURRENT_USER, L"Software\\Leading Edge\\Spout", L"MaxSenders", RRF_RT_REG_DWORD,
                 nullptr, &most, &size);
    return most >= 1 && most <= 1024 ? most : 64;
}

std::string until_zero(std::string_view field) {
    return std::string(field.substr(0, std::min(field.find('\0'), slot_size - 1)));
}

std::size_t slots_in(std::size_t bytes) {
    return std::min(most_senders(), bytes / slot_size);
}

/// As they are stored, in Spout's order.
std::set<std::string> names_in(std::string_view list) {
    std::set<std::string> names;
    const std::size_t slots = slots_in(list.size());
    for (std::size_t slot = 0; slot < slots && list[slot * slot_size] != '\0'; ++slot)
        names.insert(until_zero(list.substr(slot * slot_size, slot_size)));
    return names;
}

/// The caller holds the list's mutex.
std::set<std::string> living_names(const GuardedMap& list) {
    std::set<std::string> names = names_in(std::string(list.bytes().begin(), list.bytes().end()));
    std::erase_if(names, [](const std::string& name) {
        return !GuardedMap(win32::wide(name, system_page()), sizeof(Record));
    });
    return names;
}

void write_slots(const GuardedMap& map, const std::set<std::string>& names, std::size_t slots) {
    std::string bytes;
    for (const std::string& name : names) bytes.append(name).append(slot_size - name.size(), '\0');
    bytes.resize(slots * slot_size);
    std::ranges::copy(bytes, map.bytes().begin());
}

/// The names of this process's senders.
struct OwnNames {
    std::mutex mutex;
    std::set<std::string> names;
};

OwnNames& own_names() {
    static OwnNames own;
    return own;
}

}  // namespace

GuardedMap::GuardedMap(const std::wstring& name, std::size_t least, std::size_t size) {
    HANDLE section =
        size == 0 ? OpenFileMappingW(FILE_MAP_WRITE, FALSE, name.c_str())
                  : CreateFileMappingW(INVALID_HANDLE_VALUE, nullptr, PAGE_READWRITE, 0, size, name.c_str());
    existed_ = size == 0 || section == nullptr || GetLastError() == ERROR_ALREADY_EXISTS;
    memory_ = {section, least};
    if (memory_) mutex_.reset(CreateMutexW(nullptr, FALSE, (name + L"_mutex").c_str()));
}

std::string GuardedMap::read() const {
    constexpr std::size_t most = 1024 * slot_size;
    const win32::MutexLock turn = lock(timeout);
    const std::span<const std::uint8_t> all = bytes().first(std::min(bytes().size(), most));
    return {all.begin(), all.end()};
}

std::optional<Sender> find_sender(const std::string& name) {
    const GuardedMap map(win32::wide(name), sizeof(Record));
    if (name.empty() || !map) return std::nullopt;
    Record record;
    std::memcpy(static_cast<void*>(&record), map.read().data(), sizeof record);
    const std::scoped_lock lock(own_names().mutex);
    return Sender{name, record.sender_info,
                  as_utf8(until_zero({record.program.data(), record.program.size()})),
                  own_names().names.contains(name)};
}

std::vector<Sender> list_senders() {
    std::vector<Sender> senders;
    for (const std::string& name : names_in(GuardedMap(names_map, slot_size).read())) {
        if (std::optional<Sender> sender = find_sender(as_utf8(name))) senders.push_back(*std::move(sender));
    }
    return senders;
}

std::string active_sender() {
    return as_utf8(until_zero(GuardedMap(active_map, slot_size).read()));
}

void check_sender_name(const std::string& name) {
    // Room is left for a number, and for the longest of the endings that Spout adds.
    constexpr std::size_t longest = 230;
    if (as_stored(name).size() > longest)
        fail<UsageError>("a Spout name is past the limit of {} characters", longest);
    if (name.find('\\') != std::string::npos || printable(name) != name)
        fail<UsageError>("the Spout name '{}' can hold no backslash or control code", name);
    // Spout takes any other first byte for the end of its list, and would lose the names after it.
    if (static_cast<unsigned char>(name.at(0)) >= 0x80)
        fail<UsageError>("the Spout name '{}' must begin with an ASCII character, such as A to Z", name);
    if (as_utf8(as_stored(name)) != name)
        fail<UsageError>("the Spout name '{}' has characters outside this system's code page, {}", name,
                         system_page());
}

Listing::Listing(const std::string& wanted, const SenderInfo& sender_info)
    : names_(names_map, slot_size, most_senders() * slot_size), active_(active_map, slot_size, slot_size) {
    if (!names_ || !active_)
        fail(
            "cannot open Spout's list of senders; if another Spout program runs as administrator, run Gobo "
            "so too");
    const win32::MutexLock turn = names_.lock(list_timeout);
    if (!turn)
        fail("another program keeps Spout's list of senders locked; close any Spout program that has frozen");
    std::set<std::string> names = living_names(names_);
    const std::size_t slots = slots_in(names_.bytes().size());
    if (names.size() >= slots) fail("Spout's list is full, with {} senders; close one", slots);
    for (std::size_t number = 0; !own_ || own_->existed(); ++number) {
        if (number > slots) fail("cannot make a Spout sender named '{}': {}", wanted, win32::error_text());
        name_ = number == 0 ? wanted : fmt::format("{}_{}", wanted, number);
        own_.emplace(win32::wide(name_), sizeof(Record), sizeof(Record));
    }
    if (!*own_) fail("cannot make a Spout sender named '{}': {}", wanted, win32::error_text());
    {
        const std::scoped_lock lock(own_names().mutex);
        own_names().names.insert(name_);
    }
    publish(sender_info);
    names.insert(as_stored(name_));
    write_slots(names_, names, slots);
    const win32::MutexLock active = active_.lock(timeout);
    write_slots(active_, {as_stored(name_)}, 1);
}

Listing::~Listing() {
    own_.reset();
    {
        const std::scoped_lock lock(own_names().mutex);
        own_names().names.erase(name_);
    }
    const win32::MutexLock turn = names_.lock(list_timeout);
    if (!turn) return;
    std::set<std::string> names = living_names(names_);
    names.erase(as_stored(name_));
    write_slots(names_, names, slots_in(names_.bytes().size()));
    const win32::MutexLock active = active_.lock(timeout);
    if (!names.contains(until_zero(active_.read()))) write_slots(active_, names, 1);
}

void Listing::publish(const SenderInfo& sender_info) const {
    Record record{sender_info};
    as_stored(win32::program_path().string()).copy(record.program.data(), record.program.size() - 1);
    const win32::MutexLock turn = own_->lock(timeout);
    std::memcpy(own_->bytes().data(), &record, sizeof record);
}

}  // namespace gobo::spout
