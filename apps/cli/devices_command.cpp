#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "audio_devices.hpp"
#include "cameras.hpp"
#include "commands.hpp"
#include "midi_input.hpp"
#include "screen.hpp"
#include "sharing.hpp"
#include "text.hpp"

namespace gobo::cli {
namespace {

using Json = nlohmann::ordered_json;

/// What one kind of search found or, if it could not be made, why not.
template <class Item>
struct Found {
    explicit Found(std::vector<Item> (*list)()) {
        try {
            items = list();
        } catch (const Error& error) {
            problem = error.what();
        }
    }

    std::vector<Item> items;
    std::string problem;
};

struct Devices {
    Devices() {
        for (const VideoDevice& device : list_video_devices())
            (device.is_virtual ? vcams : cameras).push_back(device);
    }

    std::vector<VideoDevice> cameras;
    std::vector<VideoDevice> vcams;
    Found<SharedVideo> nodes{list_shared_videos};
    Found<Monitor> monitors{list_monitors};
    Found<Microphone> microphones{list_microphones};
    Found<std::string> midi_ports{list_midi_ports};
};

Json json_of(const CameraMode& mode) {
    return {{"format", packing_name(mode.packing)},
            {"width", mode.size.width},
            {"height", mode.size.height},
            {"fps", mode.rate.fps()}};
}

Json json_of(const VideoDevice& device);
Json json_of(const SharedVideo& node);

Json json_of(const Monitor& monitor) {
    return {{"name", monitor.name}, {"width", monitor.size.width}, {"height", monitor.size.height}};
}

Json json_of(const Microphone& microphone) {
    return {{"name", microphone.name}, {"id", microphone.id}, {"default", microphone.is_default}};
}

template <class Item>
Json json_of(const std::vector<Item>& items) {
    Json list = Json::array();
    for (const Item& item : items) list.push_back(json_of(item));
    return list;
}

Json json_of(const VideoDevice& device) {
    Json json{
        {"name", device.name}, {"path", device.path}, {"bus", device.bus}, {"modes", json_of(device.modes)}};
    if (device.is_virtual) json["free"] = device.takes_output;
    if (!device.problem.empty()) json["problem"] = device.problem;
    return json;
}

Json json_of(const SharedVideo& node) {
    Json json{{"name", node.name}, {"description", node.description}, {"modes", json_of(node.modes)}};
    if (node.size)
        json.update({{"width", node.size->width}, {"height", node.size->height}, {"program", node.program}});
    return json;
}

std::string as_json(const Devices& devices) {
    const Json json{{"cameras", json_of(devices.cameras)},
                    {"virtual_cameras", json_of(devices.vcams)},
                    {sharing().word, json_of(devices.nodes.items)},
                    {"monitors", json_of(devices.monitors.items)},
                    {"microphones", json_of(devices.microphones.items)},
                    {"midi", devices.midi_ports.items}};
    // A driver cuts a long name short, even in the middle of a character.
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

/// A line for each size, with the top rate of each format.
std::string text_of(const std::vector<CameraMode>& modes) {
    std::map<std::pair<int, int>, std::map<Packing, double>, std::greater<>> sizes;
    for (const CameraMode& mode : modes) {
        double& top = sizes[{mode.size.width, mode.size.height}][mode.packing];
        top = std::max(top, mode.rate.fps());
    }
    std::string text;
    for (const auto& [size, formats] : sizes) {
        std::map<double, std::vector<std::string_view>, std::greater<>> by_rate;
        for (const auto& [packing, fps] : formats) by_rate[fps].push_back(packing_name(packing));
        std::vector<std::string> parts;
        parts.reserve(by_rate.size());
        for (const auto& [fps, names] : by_rate)
            parts.push_back(fmt::format("{:.4g} fps {}", fps, fmt::join(names, " ")));
        text += fmt::format("    {:<11}{}\n", fmt::format("{}x{}", size.first, size.second),
                            fmt::join(parts, "; "));
    }
    return text;
}

std::string text_of(const VideoDevice& device) {
    std::string state = device.bus;
    if (device.is_virtual) state = device.takes_output ? "free" : "being fed";
    if (!device.problem.empty()) state = device.problem;
    return fmt::format("  {}  {}{}{}\n{}", printable(device.name), device.path,
                       device.path.empty() ? "" : "  ", printable(state), text_of(device.modes));
}

std::string text_of(const SharedVideo& node) {
    const std::string about =
        node.size ? fmt::format("{}x{}  {}", node.size->width, node.size->height, node.program)
                  : node.description;
    return fmt::format("  {}  {}\n{}", printable(node.name), printable(about), text_of(node.modes));
}

std::string text_of(const Monitor& monitor) {
    if (monitor.name.empty()) return "  The desktop asks for one when screen is opened\n";
    return fmt::format("  {}  {}x{}\n", printable(monitor.name), monitor.size.width, monitor.size.height);
}

std::string text_of(const Microphone& microphone) {
    return fmt::format("  {}{}\n", printable(microphone.name), microphone.is_default ? "  default" : "");
}

std::string text_of(const std::string& port) {
    return fmt::format("  {}\n", printable(port));
}

template <class Item>
std::string section(std::string_view title, const std::vector<Item>& items, const std::string& lack = "") {
    std::string text = fmt::format("{}\n", title);
    for (const Item& item : items) text += text_of(item);
    return items.empty() ? fmt::format("{}  none{}{}\n", text, lack.empty() ? "" : ": ", lack) : text;
}

std::string as_text(const Devices& devices) {
    return section("Cameras (camera:NAME)", devices.cameras) +
           section("Virtual cameras (-o vcam:NAME)", devices.vcams, "make one with: " + vcam_commands()) +
           section(fmt::format("{} {} ({}:NAME)", sharing().title, sharing().members, sharing().word),
                   devices.nodes.items, devices.nodes.problem) +
           section("Monitors (screen:NAME)", devices.monitors.items, devices.monitors.problem) +
           section("Microphones (--audio mic:NAME)", devices.microphones.items, devices.microphones.problem) +
           section("MIDI ports (--midi=NAME)", devices.midi_ports.items, devices.midi_ports.problem);
}

}  // namespace

void execute(const DevicesCommand& command) {
    const Devices devices;
    print(command.json ? as_json(devices) : as_text(devices));
}

}  // namespace gobo::cli
