#pragma once

#include "on_air.hpp"

namespace gobo::test {

/// A PipeWire, a session manager and a D-Bus of the test's own.
class Pipewire : public OnAir {
protected:
    void SetUp() override {
        for (const char* name : {"XDG_RUNTIME_DIR", "XDG_STATE_HOME", "XDG_CONFIG_HOME"})
            set_variable(name, home.path().c_str());
        for (const char* name : {"PIPEWIRE_REMOTE", "PIPEWIRE_RUNTIME_DIR"}) set_variable(name, nullptr);
        const std::string address = "unix:path=" + home / "bus";
        for (const char* name : {"DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"})
            set_variable(name, address.c_str());
        bus = launch("dbus-daemon --session --nofork --address=" + address);
        ASSERT_EVENTUALLY(std::filesystem::exists(home / "bus"));
        start_daemons();
        draw_f();
    }

    void start_daemons() {
        daemon = launch("pipewire");
        ASSERT_EVENTUALLY(run({"pw-cli", "info", "0"}).status == 0);
        manager = launch("wireplumber");
        ASSERT_EVENTUALLY(lists("Metadata", "default"));
    }

    static bool lists(const std::string& kind, const std::string& name) {
        return run({"pw-cli", "ls", kind}).out.find('"' + name + '"') != std::string::npos;
    }

    Running serve(const std::string& arguments, const std::string& node = "gobo") {
        Running server = start("run " + arguments + " --stats - -o pipewire:" + node);
        EXPECT_TRUE(eventually([&] { return lists("Node", node); })) << server->errors();
        return server;
    }

    /// The last of some frames that GStreamer reads in this format.
    Shot read(const std::string& format, Size size = {160, 96}, int frames = 5) {
        tool("timeout 60 gst-launch-1.0 -q pipewiresrc target-object=gobo num-buffers=" +
             std::to_string(frames) + " ! video/x-raw" + (format.empty() ? "" : ",format=" + format) +
             " ! videoconvert ! video/x-raw,format=RGBA ! filesink location=read.raw");
        const std::string bytes = read_file(folder / "read.raw");
        const std::size_t one = 4 * size.width * size.height;
        EXPECT_EQ(bytes.size(), frames * one);
        Shot last{size};
        for (std::size_t at = bytes.size() - one; at < bytes.size(); at += 4)
            last.bytes += bytes.substr(at, 3);
        return last;
    }

    TempDir home;
    Running bus;
    Running daemon;
    Running manager;
};

}  // namespace gobo::test
