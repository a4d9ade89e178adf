#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "convert.hpp"
#include "diagnostics.hpp"
#include "expected_pictures_txt.hpp"
#include "fail.hpp"
#include "generated.hpp"
#include "gl_context.hpp"
#include "gl_host.hpp"
#include "registry.hpp"
#include "renderer.hpp"

namespace gobo {
namespace {

constexpr Size tried_size{320, 180};
constexpr Size block{40, 36};
/// Of a block's mean. Drivers filter and round in their own ways.
constexpr int tolerance = 8;

struct WatchedHost : GlHost {
    /// A fall back to the CPU is a fault here.
    void warn(const std::string& message) override { fail("{}", message); }
};

/// The mean red, green and blue of each block, of the demo scene as video through the effect.
std::vector<int> block_means(const EffectType& type, Backend backend, Host& host) {
    SourceOptions options;
    options.size = tried_size;
    FramePool video_pool;
    FramePool result_pool;
    const Frame video = reformat(
        std::get<Frame>(*open_demo(options)->read()),
        {.size = tried_size, .layout = Layout::yuv420, .tags = {.range = Range::limited}}, video_pool);
    EffectRequest request{type.name};
    // Its own would take a slow driver a minute.
    if (type.name == "skin") request.params = {{"lightmap", "128"}};
    Renderer renderer(make_chain({request}), {.backend = backend}, host);
    const Frame drawn = renderer.start(video, {})();
    const FrameFormat rgb{.size = tried_size, .alpha = drawn.format.alpha};
    const Frame result = drawn.format.is_rgb() ? drawn : reformat(drawn, rgb, result_pool);

    constexpr int columns = tried_size.width / block.width;
    std::vector<int> means(std::size_t{3} * columns * (tried_size.height / block.height));
    for (int y = 0; y < tried_size.height; ++y) {
        for (int x = 0; x < tried_size.width; ++x) {
            for (int c = 0; c < 3; ++c)
                means[3 * (y / block.height * columns + x / block.width) + c] +=
                    result.planes[0].row(y)[4 * x + c];
        }
    }
    for (int& mean : means) mean /= block.width * block.height;
    return means;
}

std::string check_effect(const EffectType& type, Host& host) {
    const std::size_t line = embedded::expected_pictures_txt.find("\n" + type.name + " ");
    if (line == std::string_view::npos) fail("it has no expected picture; run scripts/docs");
    std::istringstream expected(
        std::string(embedded::expected_pictures_txt.substr(line + 1 + type.name.size())));
    const bool on_gl = type.make_gl && (!type.make_cpu || type.precompile || host.gl().has_compute());
    int worst = 0;
    for (const int mean : block_means(type, on_gl ? Backend::gl : Backend::cpu, host)) {
        int wanted = 0;
        expected >> wanted;
        worst = std::max(worst, std::abs(mean - wanted));
    }
    if (worst > tolerance) fail("a part of its picture is off by {} levels of 255", worst);
    return fmt::format("on {}, within {} levels", on_gl ? "gl" : "cpu", worst);
}

}  // namespace

void check_effects(const std::function<void(const Finding&)>& report) {
    WatchedHost host;
    const Finding driver = finding_of(
        "OpenGL", [&] { return fmt::format("{}; {}", host.gl().renderer(), host.gl().version()); });
    report(driver);
    if (!driver.fine) return;
    for (const EffectType& type : builtin_effects())
        report(finding_of(type.name, [&] { return check_effect(type, host); }));
}

std::string expected_pictures() {
    WatchedHost host;
    std::string text = "What gobo doctor --gpu expects of each effect. scripts/docs writes this.\n";
    for (const EffectType& type : builtin_effects())
        text += fmt::format("{} {}\n", type.name, fmt::join(block_means(type, Backend::cpu, host), " "));
    return text;
}

}  // namespace gobo
