#include "pty.hpp"
#include "wine.hpp"

namespace gobo::test {
namespace {

class WineDesktop : public Wine {
protected:
    void SetUp() override {
        Wine::SetUp();
        manager = std::make_unique<Process>(
            Command{"openbox", "--sm-disable", "--startup", "touch " + folder / "managed"});
        ASSERT_EVENTUALLY(exists("managed"));
        draw_f({320, 160});
    }

    ~WineDesktop() override {
        if (manager) manager->stop();
    }

    bool finds(const std::string& title) {
        const Outcome found = run({"xdotool", "search", "--onlyvisible", "--name", "^" + title + "$"});
        window = found.out.substr(0, found.out.find('\n'));
        return found.status == 0;
    }

    Shot window_shot() {
        run({"xwd", "-silent", "-nobdrs", "-id", window, "-out", folder / "window.xwd"});
        return shot("-i window.xwd");
    }

    void press(const std::string& key) { tool("xdotool windowactivate --sync " + window + " key " + key); }

    /// Presses until the dialog is there, which is then the window. Each press closes the dialog that the
    /// last has asked for, so a slow one is given time.
    bool opens(const std::string& key, const std::string& title) {
        const std::string studio = window;
        return eventually([&] {
            window = studio;
            press(key);
            for (int waits = 0; waits < 100 && !finds(title); ++waits) tool("sleep 0.1");
            return finds(title);
        });
    }

    Running manager;
    std::string window;
};

TEST_F(WineDesktop, TheWindowShowsThePictureAndTheScreenIsCaptured) {
    const Running viewer = start_zip("run f.ppm");
    ASSERT_EVENTUALLY(finds("Gobo") && window_shot().shows_f()) << viewer->errors();
    press("f");
    ASSERT_EVENTUALLY(window_shot().size == (Size{1280, 800}));
    ASSERT_EVENTUALLY(
        (zip("run screen -y -o screen.png"), shot("-i screen.png -vf crop=1280:640").shows_f(0)));
    press("q");
    finished(viewer);
}

TEST_F(WineDesktop, TheStudioStartsWithNoConsoleDrawsAndRemembers) {
    EXPECT_THAT(output_of({"x86_64-w64-mingw32-objdump", "-p", in("GOBO_ZIP", "Gobo Studio.exe")}),
                testing::HasSubstr("(Windows GUI)"));
    const Running studio = start_exe(in("GOBO_ZIP", "Gobo Studio.exe"), "f.ppm -e invert");
    ASSERT_EVENTUALLY(finds("Gobo Studio"));
    // It fits the screen, with its frame.
    EXPECT_LT(window_shot().size.height, 800);
    // The upright of the F, inverted, in the preview.
    ASSERT_EVENTUALLY(window_shot().shows(0.39, 0.55, {55, 215, 225}, 4));

    const std::string studio_window = window;
    ASSERT_TRUE(opens("ctrl+s", "Save.*")) << tool("xdotool search --name . getwindowname %@");
    press("Home shift+End type C:\\look");
    press("Return");
    ASSERT_EVENTUALLY(std::filesystem::exists(in("WINEPREFIX", "drive_c/look.toml")));

    // A dialog that is open does not keep it from ending.
    window = studio_window;
    ASSERT_TRUE(opens("ctrl+o", "Open.*"));
    window = studio_window;
    press("alt+F4");
    finished(studio);
    for (const auto& user : std::filesystem::directory_iterator(in("WINEPREFIX", "drive_c/users"))) {
        if (user.path().filename() == "Public") continue;
        EXPECT_EQ(nlohmann::json::parse(
                      read_file(user.path() / "AppData/Local/Gobo/studio.json"))["effects"][0]["name"],
                  "invert");
    }
}

TEST_F(WineDesktop, TheStudioSaysInABoxWhyItCannotStart) {
    const Running studio = start_exe(in("GOBO_ZIP", "Gobo Studio.exe"), "--no-such-option");
    ASSERT_EVENTUALLY(finds("Gobo Studio"));
    // The box is shown a moment before it takes keys.
    ASSERT_EVENTUALLY((run({"xdotool", "windowactivate", window, "key", "Return"}), !finds("Gobo Studio")));
    EXPECT_EQ(studio->wait().status, 2);
}

/// Wine's console obeys no escape sequence, so the bytes are taken from a pipe, and only the size from a
/// console.
TEST_F(Wine, TermWritesWhatLinuxDoesAtTheConsolesSize) {
    set_variable("COLORTERM", "truecolor");
    const std::string arguments = "run demo --frames 3 -e ascii -o term --unpaced";
    EXPECT_TRUE(zip(arguments) == ok(arguments));

    const Pty pty({50, 40});
    const std::string shown = pty.capture([&] {
        run({"setsid", "-c", "-w", "wine", in("GOBO_ZIP", "gobo.exe"), "run", "--size", "100x10", "--frames",
             "1", "-e", "ascii", "ramp=█", "-o", "term"},
            {.in = pty.fd(), .out = pty.fd(), .err = pty.fd()});
    });
    EXPECT_THAT(shown, testing::HasSubstr("█"));
}

}  // namespace
}  // namespace gobo::test
