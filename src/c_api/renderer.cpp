#include "caller_image.hpp"
#include "chain.hpp"
#include "embedded_renderer.hpp"
#include "guarded.hpp"

using namespace gobo;
using namespace gobo::c_api;

struct gobo_renderer : EmbeddedRenderer {  // NOLINT(readability-identifier-naming)
    using EmbeddedRenderer::EmbeddedRenderer;

    FramePool unpacked;
};

namespace {

template <class Work>
gobo_status with_renderer(gobo_renderer* renderer, Work work) {
    return guarded([&] { work(*given(renderer, "renderer")); });
}

void render_into(gobo_renderer& renderer, const CallerImage& input, const CallerImage& output,
                 double seconds) {
    const Size from = input.format().size;
    const Size to = output.format().size;
    if (from != to) {
        fail<UsageError>("the input is {}x{} and the output {}x{}; they must have one size", from.width,
                         from.height, to.width, to.height);
    }
    output.write(renderer.convert(renderer.render(input.read(renderer.unpacked), seconds), output.format()));
}

}  // namespace

void gobo_options_default(gobo_options* options, unsigned version) {
    if (options != nullptr) *options = {.version = version, .threads = 1};
}

gobo_renderer* gobo_renderer_create(const gobo_options* options) {
    return guarded_value([&] {
        EmbeddedRenderer::Options chosen;
        if (options != nullptr) {
            const ParamSpec threads{.name = "threads", .type = ParamType::integer, .min = 1, .max = 256};
            threads.check(versioned(options, "options").threads);
            chosen = {.threads = options->threads, .seed = options->seed};
            if (options->warn != nullptr)
                chosen.warn = [told = *options](const std::string& text) {
                    told.warn(told.user, text.c_str());
                };
        }
        return std::make_unique<gobo_renderer>(std::move(chosen)).release();
    });
}

void gobo_renderer_destroy(gobo_renderer* renderer) {
    std::default_delete<gobo_renderer>()(renderer);
}

gobo_status gobo_renderer_load(gobo_renderer* renderer, gobo_chain* chain) {
    return with_renderer(renderer, [&](gobo_renderer& self) {
        const auto fault = error_from([&] { self.load(given(chain, "chain")->spec); });
        // The engine's remedy is the command line's.
        const std::string message = message_of(fault);
        if (const std::size_t flag = message.find("give it with --input "); flag != std::string::npos)
            fail<UsageError>("{}give it with gobo_renderer_set_input", message.substr(0, flag));
        if (fault) std::rethrow_exception(fault);
        clear_events(chain->spec);
    });
}

gobo_status gobo_renderer_render(gobo_renderer* renderer, const gobo_image* input, const gobo_image* output,
                                 double seconds) {
    return guarded([&] {
        const CallerImage target(output, "output");
        try {
            render_into(*given(renderer, "renderer"), CallerImage(input, "input"), target, seconds);
        } catch (...) {
            const Frame black = FramePool().make(target.format());
            fill_black(black);
            target.write(black);
            throw;
        }
    });
}

int gobo_renderer_makes_alpha(gobo_renderer* renderer, const gobo_image* input) {
    return guarded_value([&] {
        return given(renderer, "renderer")->output_format(CallerImage::format_of(input, "input")).alpha ? 1
                                                                                                        : 0;
    });
}

gobo_status gobo_renderer_reset(gobo_renderer* renderer) {
    return with_renderer(renderer, [](gobo_renderer& self) { self.restart(self.chain()); });
}

gobo_status gobo_renderer_set_mix(gobo_renderer* renderer, double mix) {
    return with_renderer(renderer, [&](gobo_renderer& self) { self.set_mix(mix); });
}

gobo_status gobo_renderer_set_input(gobo_renderer* renderer, const char* name, const gobo_image* image) {
    return with_renderer(renderer, [&](gobo_renderer& self) {
        FramePool pool;
        self.set_input(given(name, "name"), CallerImage(image, "image").read(pool));
    });
}

gobo_status gobo_renderer_set_pointer(gobo_renderer* renderer, double x, double y, int is_pressed) {
    return with_renderer(renderer, [&](gobo_renderer& self) {
        if (!std::isfinite(x + y)) fail<UsageError>("{},{} is not a place for the pointer", x, y);
        self.set_pointer({x, y, is_pressed != 0});
    });
}

gobo_status gobo_renderer_set_tempo(gobo_renderer* renderer, double bpm) {
    return with_renderer(renderer, [&](gobo_renderer& self) { self.set_tempo(bpm); });
}

gobo_status gobo_renderer_set_control(gobo_renderer* renderer, const char* source, double value) {
    return with_renderer(renderer,
                         [&](gobo_renderer& self) { self.set_control(given(source, "source"), value); });
}

gobo_status gobo_renderer_add_audio(gobo_renderer* renderer, const float* samples, size_t frames,
                                    int channels, int sample_rate) {
    return with_renderer(
        renderer, [&](gobo_renderer& self) { self.add_audio(samples, frames, channels, sample_rate); });
}
