#pragma once

#include <spa/param/video/format-utils.h>
#include <spa/pod/builder.h>

#include <array>
#include <optional>
#include <vector>

#include "camera_mode.hpp"

namespace gobo::pipewire {

/// A list of parameters in SPA's own encoding, for a stream to offer.
class Pods {
public:
    Pods() { spa_pod_builder_init(&builder_, bytes_.data(), bytes_.size()); }
    Pods(const Pods&) = delete;
    Pods& operator=(const Pods&) = delete;

    /// Exactly this mode, with no choice in it: browsers pass over any other kind. With `tags`, it says
    /// what its YUV means.
    void add_mode(const CameraMode& mode, std::optional<ColorTags> tags = {});

    /// Every format that can be read, at whatever size and rate, but these if the other end can choose.
    void add_any_mode(Size size, Rate rate);

    /// Buffers in memory: to be read, or to be filled with this many bytes.
    void add_buffers();
    void add_buffers(std::size_t size, int stride);

    const spa_pod** data() { return list_.data(); }
    std::uint32_t size() const { return list_.size(); }

private:
    void add(void* pod) { list_.push_back(static_cast<const spa_pod*>(pod)); }

    alignas(8) std::array<std::uint8_t, 4096> bytes_{};
    spa_pod_builder builder_{};
    std::vector<const spa_pod*> list_;
};

/// The modes in one entry of a node's list of formats. A range counts as its default.
std::vector<CameraMode> modes_in(const spa_pod* format);

/// Of a format that has been agreed. Where it does not say, or is null, as GStreamer would guess.
ColorTags tags_in(const spa_pod* format, Size size);

}  // namespace gobo::pipewire
