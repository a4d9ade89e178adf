#include "dialogs.hpp"

#include <fmt/core.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "places.hpp"
#include "text.hpp"
#include "widgets.hpp"

namespace gobo::studio {

namespace fs = std::filesystem;

void Dialogs::choose_file(FileRequest request, Taker take) {
    std::error_code missing;
    if (!fs::is_directory(request.folder, missing))
        request.folder = last_folder_.empty() ? fs::current_path(missing) : last_folder_;
    request_ = std::move(request);
    take_file_ = std::move(take);
    native_ = NativeDialog::open(request_, wake_);
    if (!native_) browse();
}

void Dialogs::ask_text(const std::string& title, const std::string& explanation, Taker take) {
    question_ = {Kind::text, title, explanation, "Open", std::move(take)};
}

void Dialogs::confirm(const std::string& title, const std::string& explanation, const std::string& verb,
                      std::function<void()> act) {
    question_ = {Kind::confirmation, title, explanation, verb,
                 [act = std::move(act)](const std::string&) { act(); }};
}

bool Dialogs::update() {
    const std::optional<NativeDialog::Answer> answer = native_ ? native_->answer() : std::nullopt;
    if (!answer) return false;
    native_.reset();
    if (answer->failed) browse();
    if (!answer->path.empty()) notices_.attempt([&] { take_file(answer->path, true); });
    return true;
}

void Dialogs::take_file(fs::path path, bool may_replace) {
    last_folder_ = path.parent_path();
    if (request_.purpose == FileRequest::Purpose::save && !path.has_extension()) {
        path += request_.extensions.front();
        may_replace = false;
    }
    if (request_.purpose != FileRequest::Purpose::save || may_replace || !fs::exists(path))
        return take_file_(path.string());
    confirm("Replace this file?", fmt::format("'{}' exists.", path.string()), "Replace",
            [take = take_file_, path] { take(path.string()); });
}

void Dialogs::browse() {
    constexpr std::array verbs{"Open", "Save", "Choose"};
    question_ = {Kind::file, request_.title, "", verbs.at(static_cast<int>(request_.purpose)),
                 {},         request_.name};
    enter(request_.folder);
}

void Dialogs::enter(const fs::path& folder) {
    std::error_code error;
    request_.folder = fs::weakly_canonical(folder, error);
    question_->explanation = request_.folder.string();
    question_->wants_focus = true;
    entries_.clear();
    for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
        const std::string name = entry->path().filename().string();
        const bool is_folder = entry->is_directory(error);
        const bool suits =
            request_.extensions.empty() ||
            std::ranges::count(request_.extensions, lower_case(entry->path().extension().string())) > 0;
        if (!name.starts_with('.') &&
            (is_folder || (suits && request_.purpose != FileRequest::Purpose::folder)))
            entries_.push_back({name, is_folder});
    }
    std::ranges::sort(entries_, {},
                      [](const Entry& entry) { return std::pair(!entry.is_folder, lower_case(entry.name)); });
    if (request_.folder.has_relative_path()) entries_.insert(entries_.begin(), {"..", true});
}

bool Dialogs::draw_listing() {
    Rect area = free_area();
    area.max.y = area.min.y + px(300);
    std::optional<Entry> clicked;
    bool twice = false;
    {
        const Region list("files", area, color::panel, {4, 4}, 0);
        if (question_->wants_focus) ImGui::SetScrollY(0);
        ImGuiListClipper clipper;
        for (clipper.Begin(static_cast<int>(entries_.size())); clipper.Step();) {
            for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
                const Entry& entry = entries_[i];
                const char* picture = entry.name == ".." ? icon::up
                                      : entry.is_folder  ? icon::folder
                                                         : icon::file;
                const bool chosen = entry.name == question_->typed;
                if (list_row(i, picture, entry.name, chosen)) clicked = entry;
                twice |=
                    chosen && ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
            }
        }
    }
    // The first half of a double click has opened a folder already, and the second is over another row.
    if (const int clicks = ImGui::GetMouseClickedCount(ImGuiMouseButton_Left); clicks > 0)
        is_second_click_ = clicks % 2 == 0;
    if (is_second_click_) return twice;
    if (clicked && clicked->is_folder) enter(request_.folder / clicked->name);
    if (clicked && !clicked->is_folder) question_->typed = clicked->name;
    return twice;
}

void Dialogs::answer(const Question& question) {
    if (question.kind != Kind::file) return question.take(question.typed);
    const fs::path path = question.typed.starts_with("~/") ? home_folder() / question.typed.substr(2)
                                                           : request_.folder / question.typed;
    if (!fs::is_directory(path) ||
        (request_.purpose == FileRequest::Purpose::folder && question.typed.empty()))
        return take_file(path, false);
    browse();
    enter(path);
}

void Dialogs::draw() {
    constexpr const char* name = "question";
    if (question_ && !ImGui::IsPopupOpen(name)) ImGui::OpenPopup(name);
    ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({px(question_ && question_->kind == Kind::file ? 560 : 440), 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(20), px(18)});
    const bool open = ImGui::BeginPopupModal(
        name, nullptr,
        ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground);
    ImGui::PopStyleVar();
    if (!open) return;
    // ImGui's own dimming fades in, which would need frames that nothing else asks for.
    ImGui::GetWindowDrawList()->PushClipRectFullScreen();
    fill({{}, ImGui::GetIO().DisplaySize}, color::scrim);
    fill({ImGui::GetWindowPos(), ImGui::GetWindowPos() + ImGui::GetWindowSize()}, color::card, 8);
    ImGui::GetWindowDrawList()->PopClipRect();

    Question& question = *question_;
    paragraph(question.title, color::text, Face::title);
    paragraph(question.explanation, color::dim, Face::text);
    bool yes = question.kind == Kind::file && draw_listing();
    if (question.kind != Kind::confirmation) {
        if (std::exchange(question.wants_focus, false)) focus_next_field();
        ImGui::SetNextItemWidth(-1);
        shown(question.typed);
        yes |= ImGui::InputTextWithHint(
            "##answer", question.kind == Kind::file ? "A name, or a whole path" : "", &question.typed,
            ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    }
    ImGui::Dummy({0, px(4)});
    ImGui::Dummy({});
    align_right(px(2 * 96 + 6));
    const bool no = button("cancel", "Cancel", Look::plain, px(96)) || is_escape_pressed();
    ImGui::SameLine();
    yes |= button("yes", question.verb, Look::primary, px(96));
    if (yes || no) {
        const Question asked = *std::exchange(question_, std::nullopt);
        ImGui::CloseCurrentPopup();
        if (yes) notices_.attempt([&] { answer(asked); });
    }
    ImGui::EndPopup();
}

}  // namespace gobo::studio
