#pragma once

#include <gobo/gobo.h>

#include <memory>
#include <stdexcept>

// What the plug-ins share: owners of the C API's handles, and its errors as exceptions.

namespace gobo::plugin {

template <auto Release>
struct Releaser {
    void operator()(auto* handle) const { Release(handle); }
};

template <class Handle, auto Release>
using Owner = std::unique_ptr<Handle, Releaser<Release>>;

using Chain = Owner<gobo_chain, gobo_chain_destroy>;
using Renderer = Owner<gobo_renderer, gobo_renderer_destroy>;

inline void check(gobo_status status) {
    if (status != GOBO_OK) throw std::runtime_error(gobo_last_error());
}

inline gobo_image image_of(gobo_format format, unsigned width, unsigned height, void* pixels = nullptr) {
    gobo_image image;
    gobo_image_default(&image, GOBO_API_VERSION);
    image.format = format;
    image.width = static_cast<int>(width);
    image.height = static_cast<int>(height);
    image.planes[0] = pixels;
    return image;
}

}  // namespace gobo::plugin
