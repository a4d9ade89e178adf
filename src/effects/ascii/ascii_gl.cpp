#include <algorithm>
#include <cstring>

#include "ascii.hpp"
#include "ascii_glsl.hpp"
#include "autolight/prefilter_shaders.hpp"
#include "choose_comp.hpp"
#include "draw_comp.hpp"
#include "gaussian_glsl.hpp"
#include "gl_transfer.hpp"
#include "kernel/kernel_gl.hpp"
#include "kernel_glsl.hpp"
#include "lighting_glsl.hpp"
#include "measure_comp.hpp"

namespace gobo {
namespace {

class AsciiGl final : public Ascii {
public:
    explicit AsciiGl(const Services& services)
        : Ascii(services), context_(services.host.gl()), sampler_(context_) {}

private:
    /// In the order of their bindings in the shaders.
    enum Binding { counts, memories, choices, shown, tables, atlas, binding_count };

    void adopt(const AsciiPlan& plan, const FrameFormat& /*output*/, bool forget) override {
        constexpr std::size_t word = sizeof(GLuint);
        const int cells = plan.grid.width * plan.grid.height;
        buffers_[counts].resize(6 * word * cells);
        buffers_[memories].resize(5 * word * cells);
        buffers_[choices].resize(sizeof(CellChoice) * cells);
        buffers_[shown].resize(plan.shows_samples() ? word * plan.samples.width * plan.samples.height : word);
        if (forget) remembers_ = false;

        std::vector<int>& words = staging_;
        words.assign(plan.glyph_for_luma.begin(), plan.glyph_for_luma.end());
        words.insert(words.end(), plan.gain.begin(), plan.gain.end());
        for (const auto& row : plan.to_rgb) words.insert(words.end(), row.begin(), row.end());
        words.insert(words.end(), plan.tone_for_luma.begin(), plan.tone_for_luma.end());
        for (const auto& [along, across] : AsciiPlan::outlines)
            words.insert(words.end(), {along.width, along.height, across.width, across.height});
        words.insert(words.end(), plan.shapes.begin(), plan.shapes.end());
        buffers_[tables].write<int>(words);

        words.clear();
        const Size shared = plan.format.subsampling(1);
        for (std::size_t glyph = 0; glyph < plan.weights.size(); ++glyph) {
            for (int y = 0; y < plan.cell.height; ++y) {
                for (int x = 0; x < plan.cell.width; ++x) {
                    const int chroma = plan.chroma_weights[glyph].at(x / shared.width, y / shared.height);
                    words.push_back(plan.weights[glyph].at(x, y) | chroma << 8 |
                                    plan.alphas[glyph].at(x, y) << 16);
                }
            }
        }
        buffers_[atlas].write<int>(words);
    }

    Frame run(const AsciiPlan& plan, const Frame& input, const FrameFormat& format, bool pixels) override {
        Frame output = bind(input, format);
        const gl::Constants constants = constants_of(plan);
        measure(plan, constants);
        choose(plan, constants);
        remembers_ = true;
        if (!pixels) return {.format = format};
        paint(plan, constants);
        return output;
    }

    Frame draw(const AsciiPlan& plan, std::span<const CellChoice> chosen, const Frame& input,
               const FrameFormat& format) override {
        buffers_[choices].write(chosen);
        Frame output = bind(input, format);
        paint(plan, constants_of(plan));
        return output;
    }

    Frame bind(const Frame& input, const FrameFormat& format) {
        for (int binding = 0; binding < binding_count; ++binding) buffers_[binding].bind_storage(binding);
        return bind_images(context_, input, format);
    }

    static gl::Constants constants_of(const AsciiPlan& plan) {
        return {{"RGB", plan.format.is_rgb()},
                {"ALPHA", plan.format.alpha},
                {"CELL_WIDTH", plan.cell.width},
                {"CELL_HEIGHT", plan.cell.height},
                {"STEP", plan.step},
                {"SHAPE", plan.by_shape},
                {"VIEW", static_cast<int>(plan.view)}};
    }

    void paint(const AsciiPlan& plan, const gl::Constants& constants) {
        draw_.use(constants);
        draw_.set("grid", plan.grid);
        draw_.set("view_colors", plan.view_colors);
        draw_.dispatch(plan.format.size, {32, 8});
    }

    void measure(const AsciiPlan& plan, gl::Constants constants) {
        // With the widest blur, a tile still fits the 32 KiB of shared memory that GL promises.
        constexpr int tile = 32;
        const auto fitting = [](int samples) { return std::clamp(tile / samples, 1, 8); };
        const Size group{fitting(plan.samples_a_cell.width), fitting(plan.samples_a_cell.height)};
        constants.insert(
            constants.end(),
            {{"EDGES", plan.edges}, {"GROUP_WIDTH", group.width}, {"GROUP_HEIGHT", group.height}});
        use_with_blurs(measure_, plan.blurs, tile + 2, std::move(constants));
        measure_.set("grid", plan.grid);
        measure_.set("remembers", remembers_);
        measure_.set("line_threshold", plan.line_threshold);
        measure_.set("bonus", plan.bonus);
        measure_.set("light_gain", plan.light_gain);
        measure_.set("lights", plan.lighting.has_value());
        if (plan.lighting) send_lighting(*plan.lighting);
        measure_.dispatch(plan.grid, group);
    }

    void choose(const AsciiPlan& plan, const gl::Constants& constants) {
        choose_.use(constants);
        choose_.set("grid", plan.grid);
        choose_.set("remembers", remembers_);
        choose_.set("needed", plan.needed);
        choose_.set("deadband", plan.deadband);
        choose_.set("first_stroke", plan.first_stroke);
        choose_.set("mono", plan.mono);
        choose_.set("foreground", plan.foreground);
        choose_.set("black", plan.black);
        choose_.set("background", plan.background);
        choose_.set("fill", plan.fill);
        choose_.set("shading", plan.shading);
        choose_.set("outline_step", plan.outline_step);
        choose_.set("tilt_factors", plan.tilt_factors);
        choose_.set("tilt_reach", ShapeTable::reach);
        choose_.set("tilt_strides", ShapeTable::stride);
        choose_.dispatch(plan.grid, {16, 8});
    }

    void read_choices(const AsciiPlan& /*plan*/, std::span<CellChoice> chosen) override {
        gl::Fence().wait();
        buffers_[choices].map(GL_READ_ONLY, [&](const std::uint8_t* memory) {
            std::memcpy(chosen.data(), memory, chosen.size_bytes());
        });
    }

    void take_samples(const Frame& input, FrameSamples& samples) override {
        sampler_.take_samples(input, samples);
    }
    Frame in_memory(const Frame& input) override { return download_.start(input)(); }

    gl::Context& context_;
    PrefilterShaders sampler_;
    gl::Downloader download_;
    std::array<gl::Buffer, binding_count> buffers_;
    std::vector<int> staging_;
    bool remembers_ = false;
    gl::Kernel measure_{"ascii",
                        {embedded::kernel_glsl, embedded::gaussian_glsl, embedded::lighting_glsl,
                         embedded::ascii_glsl, embedded::measure_comp}};
    gl::Kernel choose_{"ascii", {embedded::kernel_glsl, embedded::ascii_glsl, embedded::choose_comp}};
    gl::Kernel draw_{"ascii", {embedded::kernel_glsl, embedded::ascii_glsl, embedded::draw_comp}};
};

}  // namespace

std::unique_ptr<Effect> make_ascii_gl(const Services& services) {
    return std::make_unique<AsciiGl>(services);
}

}  // namespace gobo
