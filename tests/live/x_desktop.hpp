#pragma once

#include <sys/file.h>

#include "on_air.hpp"

namespace gobo::test {

/// An X server and a window manager.
class Desktop : public OnAir {
protected:
    void SetUp() override {
        // One at a time, or another test's server would take the number of one that has been stopped.
        ASSERT_EQ(flock(fileno(turn.get()), LOCK_EX), 0);
        set_variable("WAYLAND_DISPLAY", nullptr);
        // GLFW unloads Mesa, and what that still holds then looks like a leak from nowhere.
        set_variable("LSAN_OPTIONS", "detect_leaks=0");
        set_variable("HOME", folder.path().c_str());
        server = launch("Xvfb -displayfd 2 -screen 0 " + screen + "x24 -nolisten tcp -noreset");
        const auto number = [&] {
            for (const std::string& line : split(server->errors(), '\n')) {
                if (!line.empty() && line.find_first_not_of("0123456789") == std::string::npos)
                    display = ":" + line;
            }
            return !display.empty() && server->errors().ends_with('\n');
        };
        ASSERT_EVENTUALLY(number());
        set_variable("DISPLAY", display.c_str());
        manager =
            std::make_unique<Process>(Command{"openbox", "--sm-disable", "--startup", "touch managed"}, here);
        ASSERT_EVENTUALLY(std::filesystem::exists(folder / "managed"));
        draw_f({320, 160});
    }

    ~Desktop() override {
        if (server) server->stop();
    }

    void find_window(const std::string& title, const Running& owner) {
        EXPECT_TRUE(eventually([&] {
            const Outcome found = run({"xdotool", "search", "--onlyvisible", "--name", "^" + title + "$"});
            window = found.out.substr(0, found.out.find('\n'));
            return found.status == 0;
        })) << owner->errors();
    }

    Running open_window(const std::string& arguments) {
        Running viewer = start("run " + arguments);
        find_window("Gobo", viewer);
        return viewer;
    }

    Shot window_shot() {
        run({"xwd", "-silent", "-nobdrs", "-id", window, "-out", folder / "window.xwd"});
        return shot("-i window.xwd");
    }

    void press(const std::string& key) { tool("xdotool windowfocus --sync " + window + " key " + key); }

    std::unique_ptr<FILE, int (*)(FILE*)> turn{std::fopen(GOBO_PROGRAM, "re"), std::fclose};
    std::string screen = "640x480";
    Running server;
    Running manager;
    std::string display;
    std::string window;
};

}  // namespace gobo::test
