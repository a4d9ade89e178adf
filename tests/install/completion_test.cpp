// Real shells on a terminal, in which Tab is typed.

#include "installed.hpp"

namespace gobo::test {
namespace {

class Completion : public Installed {
protected:
    /// `start` runs the shell, and `prelude` is its first line. Enter is pressed on each line, which goes to
    /// a file instead of being run.
    void expect_completions(const std::string& start, const std::string& prelude) {
        const std::vector<std::pair<std::string, std::string>> lines{
            {"ru\t--prer\t1", "run|--preroll|1"},
            {"run cam\t-e asc\tcel\t9 colo\tmo\t-o vc\t", "run|camera|-e|ascii|cell=9|color=mono|-o|vcam"},
            {"run My\t-e dither palette=db32.g\tkernel=atk\tstable=of\t",
             "run|My clip.mp4|-e|dither|palette=db32.gpl|kernel=atkinson|stable=off"},
            {"run -e Ba\tglo\t2", "run|-e|Bad TV|glow=2"},
            {"studio --preset mat\t", "studio|--preset|matrix"},
            {"run --backend g\t--codec pro\t", "run|--backend|gl|--codec|prores"},
            {"run --backend=g\t--preset=mat\t--stats=db32.g\t",
             "run|--backend=gl|--preset=matrix|--stats=db32.gpl"},
            {"effects gameb\t--j\t", "effects|gameboy|--json"},
            {"scatter --kernel stu\t", "scatter|--kernel|stucki"}};
        sh(R"(touch "My clip.mp4" db32.gpl; mkdir .shaders; echo >".shaders/Bad TV.fs" \
            '/*{"INPUTS": [{"NAME": "glow", "TYPE": "float"}]}*/ void main() {}')");
        std::string keys = prelude + R"sh(
gobo() { if [[ $1 == __* ]]; then command gobo "$@"; else (IFS='|'; echo "$*" >>.lines); fi; }
)sh";
        std::vector<std::string> expected;
        for (const auto& [typed, completed] : lines) {
            keys += fmt::format("gobo {}\n", typed);
            expected.push_back(completed);
        }
        write_file(folder / ".keys", keys + "exit\n");
        // It types a line at a time, since a shell may drop what is typed while a command runs.
        const std::string screen = sh(fmt::format(R"sh(
            export HOME=$PWD GOBO_SHADER_PATH=$PWD/.shaders TERM=vt100 XDG_DATA_DIRS=$PREFIX/share PROMPT_TEXT='ready> '
            touch .screen .lines; prompts=0
            while IFS= read -r line; do
                until [ "$(grep -c 'ready>' .screen)" -gt $prompts ] || [ $SECONDS -gt 60 ]; do sleep 0.02; done
                prompts=$(grep -c 'ready>' .screen); echo "$line"
            done <.keys | script -qfc 'env PS1="$PROMPT_TEXT" {}' .screen)sh",
                                                  start));
        EXPECT_EQ(lines_of(read_file(folder / ".lines")), expected) << screen;
    }
};

TEST_F(Completion, InBash) {
    expect_completions("bash --norc", "source /usr/share/bash-completion/bash_completion");
}

TEST_F(Completion, InZsh) {
    expect_completions("zsh -f",
                       R"(fpath+=("$PREFIX/share/zsh/site-functions"); autoload compinit; compinit -uD)");
}

}  // namespace
}  // namespace gobo::test
