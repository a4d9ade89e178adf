#pragma once

#include "chains.hpp"
#include "checks.hpp"
#include "files.hpp"
#include "frames.hpp"
#include "gl_host.hpp"

namespace gobo::test {

inline constexpr Rgba red{255, 0, 0};
inline constexpr Rgba green{0, 255, 0};
inline constexpr Rgba blue{0, 0, 255};
inline constexpr Rgba white{255, 255, 255};
inline constexpr Rgba nothing{0, 0, 0, 0};

using Pixels = std::vector<Rgba>;

/// Red and green above blue and white.
inline Frame corners() {
    return painted({.size = {2, 2}},
                   [](int x, int y) { return std::array{red, green, blue, white}.at(2 * y + x); });
}

/// From the top left.
inline Pixels pixels_of(const Frame& frame) {
    Pixels pixels;
    for (int y = 0; y < frame.format.size.height; ++y) {
        for (int x = 0; x < frame.format.size.width; ++x) pixels.push_back(color_at(frame, x, y));
    }
    return pixels;
}

/// Runs shaders from files. To its host, any picture file holds corners().
class Shader : public testing::Test {
protected:
    struct PictureHost : GlHost {
        Frame decode_picture(const Bytes& /*bytes*/, PictureUse /*use*/) override { return corners(); }
    };

    static constexpr const char* filter = R"("INPUTS": [{"NAME": "inputImage", "TYPE": "image"}])";

    void load_text(const std::string& text, Params params = {}) {
        write_file(path, text);
        // So that a generator's own alpha can be read.
        params.emplace_back("layer.blend", "replace");
        renderer.emplace(make_chain({{path, params}}), RendererOptions{}, host);
    }

    void load(const std::string& header, const std::string& body, const Params& params = {}) {
        load_text("/*{" + header + "}*/\nvoid main() {\n" + body + "\n}\n", params);
    }

    /// A shader with these inputs, which shows four numbers as levels.
    void load_probe(const std::string& inputs, const std::string& numbers, const Params& params = {}) {
        load(R"("INPUTS": [)" + inputs + "]", "gl_FragColor = vec4(" + numbers + ") / 255.0;", params);
    }

    Pixels render(const Frame& input = corners(), const FrameContext& frame_context = {}) {
        return pixels_of(renderer->start(input, frame_context)());
    }
    Rgba probe(const FrameContext& frame_context = {}) {
        return render(flat({.size = {40, 20}}, red), frame_context)[0];
    }

    TempDir folder;
    std::string path = folder / "look.fs";
    PictureHost host;
    std::optional<Renderer> renderer;
};

}  // namespace gobo::test

namespace gobo {

inline void PrintTo(const Rgba& color, std::ostream* out) {
    *out << +color.r << ' ' << +color.g << ' ' << +color.b << ' ' << +color.a;
}

}  // namespace gobo
