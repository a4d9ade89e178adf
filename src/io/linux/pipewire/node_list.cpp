#include <algorithm>
#include <list>

#include "connection.hpp"
#include "pods.hpp"

namespace gobo {
namespace pipewire {
namespace {

using Proxy = Owner<pw_proxy, pw_proxy_destroy>;

std::string property(const spa_dict* properties, const char* key) {
    const char* value = properties != nullptr ? spa_dict_lookup(properties, key) : nullptr;
    return value != nullptr ? value : "";
}

struct Found {
    SharedVideo node;
    spa_hook listener{};
    Proxy proxy;
};

struct Search {
    spa_hook listener{};
    Proxy proxy;
    std::list<Found> found;

    pw_registry* registry() const { return reinterpret_cast<pw_registry*>(proxy.get()); }
};

void hear_format(void* data, int /*sequence*/, std::uint32_t /*id*/, std::uint32_t /*index*/,
                 std::uint32_t /*next*/, const spa_pod* format) {
    std::vector<CameraMode>& modes = static_cast<Found*>(data)->node.modes;
    for (const CameraMode& mode : modes_in(format)) {
        if (std::ranges::count(modes, mode) == 0) modes.push_back(mode);
    }
}

void hear_global(void* data, std::uint32_t id, std::uint32_t /*permissions*/, const char* type,
                 std::uint32_t /*version*/, const spa_dict* properties) {
    const std::string kind = property(properties, PW_KEY_MEDIA_CLASS);
    if (type != std::string_view(PW_TYPE_INTERFACE_Node)) return;
    if (!kind.starts_with("Video/Source") && kind != "Stream/Output/Video") return;

    auto& search = *static_cast<Search*>(data);
    Found& found = search.found.emplace_back();
    found.node = {property(properties, PW_KEY_NODE_NAME), property(properties, PW_KEY_NODE_DESCRIPTION),
                  property(properties, PW_KEY_OBJECT_SERIAL), id};
    // PipeWire offers each camera a second time.
    found.node.is_echo = found.node.name == "gobo" || found.node.name.starts_with("v4l2_input.");
    found.node.is_camera = found.node.name.starts_with("libcamera_input.");
    auto* node = static_cast<pw_node*>(pw_registry_bind(search.registry(), id, type, PW_VERSION_NODE, 0));
    if (node == nullptr) return;
    found.proxy.reset(reinterpret_cast<pw_proxy*>(node));
    static const pw_node_events events{.version = PW_VERSION_NODE_EVENTS, .param = hear_format};
    pw_node_add_listener(node, &found.listener, &events, &found);
    pw_node_enum_params(node, 0, SPA_PARAM_EnumFormat, 0, UINT32_MAX, nullptr);
}

}  // namespace

std::vector<SharedVideo> nodes_of(Connection& connection) {
    Search search;
    search.proxy.reset(
        reinterpret_cast<pw_proxy*>(pw_core_get_registry(connection.core(), PW_VERSION_REGISTRY, 0)));
    if (!search.proxy) throw std::bad_alloc();
    static const pw_registry_events events{.version = PW_VERSION_REGISTRY_EVENTS, .global = hear_global};
    pw_registry_add_listener(search.registry(), &search.listener, &events, &search);
    // The first answer comes after the nodes, and the second after their formats.
    connection.sync();
    connection.sync();
    std::vector<SharedVideo> nodes;
    std::ranges::transform(search.found, std::back_inserter(nodes), &Found::node);
    return nodes;
}

}  // namespace pipewire

const SharingWords& sharing() {
    static constexpr SharingWords words{"pipewire", "PipeWire", "nodes",
                                        "A camera node named gobo, which needs no kernel module"};
    return words;
}

std::vector<SharedVideo> list_shared_videos() {
    pipewire::Connection connection;
    const std::scoped_lock lock(connection);
    return pipewire::nodes_of(connection);
}

}  // namespace gobo
