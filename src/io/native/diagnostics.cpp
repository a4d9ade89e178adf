#include "diagnostics.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "camera_choice.hpp"
#include "expected.hpp"
#include "fail.hpp"
#include "headless_gl.hpp"
#include "inputs.hpp"
#include "kernel/simd_target.hpp"
#include "media.hpp"
#include "network.hpp"
#include "screen.hpp"
#include "sharing.hpp"
#include "window.hpp"

// Each check gives what it found, or throws what is lacking.

namespace gobo {
namespace {

std::string check_simd() {
    const std::string target = simd_target();
    if (target == "SCALAR" || target == "EMU128") {
        fail(
            "this CPU has no vector instructions that Gobo can use; lower --size or, in a virtual machine, "
            "pass the host's CPU through");
    }
    return target;
}

std::string check_gl() {
    HeadlessGl gl;
    return gl.context().renderer() + (gl.context().has_compute() ? "" : ", without compute shaders") +
           (gl.context().is_hardware() ? "" : ", in software, so shaders cost CPU time");
}

std::string check_person_model() {
    return fmt::format("a model of {} kB is built in", vision::builtin_model().size() / 1000);
}

std::string check_all(const std::vector<const char*>& names, bool (*has)(const char*)) {
    std::vector<const char*> lacking;
    std::ranges::remove_copy_if(names, std::back_inserter(lacking), has);
    if (!lacking.empty()) {
        fail("FFmpeg {} lacks {}; use a Gobo that is built on a full one, such as Debian's", media_version(),
             fmt::join(lacking, ", "));
    }
    return fmt::format("{}", fmt::join(names, ", "));
}

std::string check_encoders() {
    return check_all(expected_here().encoders, has_encoder);
}

std::string check_streams() {
    return check_all(expected_here().protocols, has_protocol);
}

std::vector<VideoDevice> usable_devices(bool is_virtual) {
    std::vector<VideoDevice> devices = list_video_devices();
    std::erase_if(devices, [&](const VideoDevice& device) { return device.is_virtual != is_virtual; });
    for (const VideoDevice& device : devices) {
        if (!device.problem.empty()) fail("{}", device.problem);
    }
    return devices;
}

std::string names_of(const std::vector<VideoDevice>& devices) {
    std::vector<std::string> names;
    std::ranges::transform(devices, std::back_inserter(names), label);
    return fmt::format("{}", fmt::join(names, ", "));
}

std::string check_cameras() {
    if (const std::optional<std::string> node = only_camera_in_pipewire())
        return *node + ", through PipeWire";
    const std::vector<VideoDevice> cameras = usable_devices(false);
    if (cameras.empty()) fail("there is none; {}", expected_here().camera_remedy);
    return names_of(cameras);
}

std::string check_vcam() {
    const std::vector<VideoDevice> devices = usable_devices(true);
    if (devices.empty()) fail("there is none; make one with: {}", vcam_commands());
    if (std::ranges::all_of(devices, &VideoDevice::is_unlisted)) {
        fail("browsers will not list {}, for lack of exclusive_caps; mend it with: {}", names_of(devices),
             vcam_commands());
    }
    return names_of(devices);
}

std::string check_sharing() {
    return fmt::format("running; {}: {}", sharing().members, list_shared_videos().size());
}

std::string check_display() {
    if (!has_display()) fail("window and screen need one; run Gobo on the desktop, or set DISPLAY");
    if (screen_cast_input({})) return "Wayland; the desktop asks before it shares a screen";
    return fmt::format("{}; monitors: {}", expected_here().desktop, list_monitors().size());
}

}  // namespace

Finding finding_of(const std::string& topic, const std::function<std::string()>& check) try {
    return {topic, true, check()};
} catch (const Error& error) {
    return {topic, false, error.what()};
}

std::vector<Finding> check_machine() {
    const std::initializer_list<std::pair<const char*, std::string (*)()>> checks{
        {"SIMD", check_simd},
        {"OpenGL", check_gl},
        {"Person mask", check_person_model},
        {"Encoders", check_encoders},
        {"Streams", check_streams},
        {"Camera", check_cameras},
        {"Virtual camera", check_vcam},
        {sharing().title, check_sharing},
        {"Display", check_display}};
    std::vector<Finding> findings;
    for (const auto& [topic, check] : checks) findings.push_back(finding_of(topic, check));
    return findings;
}

}  // namespace gobo
