#pragma once

#include "native_dialog.hpp"
#include "notices.hpp"

namespace gobo::studio {

/// Questions to the user, one at a time. None of them stops the picture. A failure of what is done with an
/// answer becomes a notice.
class Dialogs {
public:
    using Taker = std::function<void(const std::string&)>;

    Dialogs(Notices& notices, std::function<void()> wake) : notices_(notices), wake_(std::move(wake)) {}

    /// In the desktop's own dialog if it has one. Without a folder, it begins where the last one ended.
    void choose_file(FileRequest request, Taker take);
    void ask_text(const std::string& title, const std::string& explanation, Taker take);
    void confirm(const std::string& title, const std::string& explanation, const std::string& verb,
                 std::function<void()> act);

    /// Says whether the desktop's dialog has answered.
    bool update();
    void draw();
    bool is_asking() const { return question_.has_value(); }

private:
    enum class Kind { file, text, confirmation };

    struct Question {
        Kind kind;
        std::string title;
        std::string explanation;
        std::string verb;
        Taker take;
        std::string typed;
        bool wants_focus = true;
    };

    struct Entry {
        std::string name;
        bool is_folder = false;
    };

    void browse();
    void enter(const std::filesystem::path& folder);
    /// Says whether a file has been picked for good.
    bool draw_listing();
    void answer(const Question& question);
    void take_file(std::filesystem::path path, bool may_replace);

    Notices& notices_;
    std::function<void()> wake_;
    std::optional<Question> question_;
    FileRequest request_;
    Taker take_file_;
    std::unique_ptr<NativeDialog> native_;
    std::vector<Entry> entries_;
    bool is_second_click_ = false;
    std::filesystem::path last_folder_;
};

}  // namespace gobo::studio
