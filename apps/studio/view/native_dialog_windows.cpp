#include <shobjidl.h>

#include <array>
#include <atomic>
#include <future>

#include "gobo/error.hpp"
#include "native_dialog.hpp"
#include "win32.hpp"

namespace gobo::studio {
namespace {

using Purpose = FileRequest::Purpose;
using win32::ComPtr;
using win32::wide;

void set_kinds(IFileDialog& dialog, const FileRequest& request) {
    if (request.extensions.empty()) return;
    std::wstring patterns;
    for (const std::string& extension : request.extensions)
        patterns.append(patterns.empty() ? L"*" : L";*").append(wide(extension));
    const std::array<COMDLG_FILTERSPEC, 2> kinds{
        {{L"Files that Gobo takes here", patterns.c_str()}, {L"All files", L"*.*"}}};
    dialog.SetFileTypes(kinds.size(), kinds.data());
    if (request.purpose == Purpose::save)
        dialog.SetDefaultExtension(wide(request.extensions.front().substr(1)).c_str());
}

NativeDialog::Answer ask(const FileRequest& request) try {
    const win32::Apartment apartment(COINIT_APARTMENTTHREADED);
    const auto dialog = win32::create<IFileDialog>(
        request.purpose == Purpose::save ? CLSID_FileSaveDialog : CLSID_FileOpenDialog, "show a file dialog");
    FILEOPENDIALOGOPTIONS options = 0;
    dialog->GetOptions(&options);
    dialog->SetOptions(options | FOS_FORCEFILESYSTEM | FOS_NOCHANGEDIR |
                       (request.purpose == Purpose::folder ? DWORD{FOS_PICKFOLDERS} : 0));
    dialog->SetTitle(wide(request.title).c_str());
    dialog->SetFileName(wide(request.name).c_str());
    set_kinds(*dialog.Get(), request);
    ComPtr<IShellItem> item;
    if (SUCCEEDED(SHCreateItemFromParsingName(std::filesystem::path(request.folder).make_preferred().c_str(),
                                              nullptr, IID_PPV_ARGS(&item)))) {
        dialog->SetFolder(item.Get());
    }
    const HRESULT shown = dialog->Show(nullptr);
    if (shown == HRESULT_FROM_WIN32(ERROR_CANCELLED)) return {};
    wchar_t* name = nullptr;
    if (FAILED(shown) || FAILED(dialog->GetResult(&item)) ||
        FAILED(item->GetDisplayName(SIGDN_FILESYSPATH, &name)))
        return {.failed = true};
    return {win32::narrow(win32::Owner<wchar_t*, CoTaskMemFree>(name).get())};
} catch (const Error&) {
    return {.failed = true};
}

/// On a thread of its own, so that the preview goes on. It has no owner: one would be disabled meanwhile,
/// with the switches that take an output off the air.
class WindowsDialog final : public NativeDialog {
public:
    WindowsDialog(const FileRequest& request, std::function<void()> answered)
        : done_(std::async(std::launch::async, [this, request, answered = std::move(answered)] {
              thread_ = GetCurrentThreadId();
              answer_ = ask(request);
              has_answer_ = true;
              answered();
          })) {}

    ~WindowsDialog() override {
        const auto close = [](HWND window, LPARAM) -> BOOL {
            if (IsWindowVisible(window) != FALSE) PostMessageW(window, WM_CLOSE, 0, 0);
            return TRUE;
        };
        while (done_.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
            if (thread_ != 0 && !has_answer_) EnumThreadWindows(thread_, close, 0);
        }
    }

    std::optional<Answer> answer() override { return has_answer_ ? std::optional(answer_) : std::nullopt; }

private:
    std::atomic<DWORD> thread_ = 0;
    std::atomic<bool> has_answer_ = false;
    Answer answer_;
    std::future<void> done_;
};

}  // namespace

std::unique_ptr<NativeDialog> NativeDialog::open(const FileRequest& request, std::function<void()> answered) {
    return std::make_unique<WindowsDialog>(request, std::move(answered));
}

}  // namespace gobo::studio
