#include <algorithm>
#include <cmath>
#include <filesystem>

#include "cpu_form.hpp"
#include "fail.hpp"
#include "glsl_names.hpp"
#include "isf.hpp"
#include "isf_images.hpp"
#include "isf_programs.hpp"
#include "isf_text.hpp"
#include "isf_uniforms.hpp"

namespace gobo {
namespace isf {
namespace {

constexpr int max_triangles = 5'000'000;

class IsfEffect final : public Effect {
public:
    IsfEffect(std::shared_ptr<const Document> document, Host& host)
        : document_(std::move(document)),
          context_(host.gl()),
          programs_(build_programs(*document_, context_)),
          images_(*document_, host),
          uniforms_(*document_),
          leaves_gaps_(!document_->code.vertex_path.empty() || document_->mentions("discard")) {
        for (const std::string& warning : document_->warnings)
            host.warn(document_->code.path + ": " + warning);
    }

    void configure(const Values& values) override {
        images_.choose(values);
        uniforms_.configure(values);
    }

    void adjust(const Values& values) override { uniforms_.configure(values); }

    void prepare(Size frame) override {
        if (!images_.needs_sizes(frame)) return;
        const Variables variables = uniforms_.variables(frame);
        triangles_.clear();
        for (const Pass& pass : document_->passes) {
            const double count = pass.triangles.empty() ? 0 : evaluate(pass.triangles, variables);
            if (std::isnan(count) || count > max_triangles)
                fail("{}: '{}' is past the limit of {} triangles", document_->code.path, pass.triangles,
                     max_triangles);
            triangles_.push_back(static_cast<int>(std::max(count, 0.0)));
        }
        images_.set_sizes(frame, variables, canvas_);
    }

    bool takes(Layout layout) const override { return layout == Layout::rgb; }

    std::optional<Size> tile_size() const override { return uniforms_.tile_size(); }

    FrameFormat output_format(const FrameFormat& input) const override {
        FrameFormat output = input;
        const std::string& background = document_->passes.back().background;
        output.alpha = document_->alpha == Document::Alpha::own ||
                       (document_->alpha == Document::Alpha::of_input &&
                        (input.alpha || (!background.empty() && uniforms_.vector(background)[3] < 1)));
        return output;
    }

    Memory memory() const override {
        const auto is_read = [&](const char* name) { return document_->mentions(name); };
        constexpr std::array counters{"FRAMEINDEX", "TIMEDELTA", "iFrame", "iTimeDelta",
                                      "iFrameRate", "u_frame",   "u_delta"};
        return std::ranges::any_of(document_->images, &Image::persistent) ||
                       std::ranges::any_of(counters, is_read)
                   ? Memory::unknown
                   : Memory::none;
    }

    Frame render(const Frame& input, const FrameContext& frame_context, Needs /*needs*/) override {
        const FrameFormat format = output_format(input.format);
        prepare(format.size);
        uniforms_.begin_frame(format.size, frame_context);
        images_.begin_frame(input, frame_context, canvas_);
        Texture result;
        for (std::size_t pass = 0; pass < programs_.size(); ++pass) {
            result = draw(pass, pass + 1 == programs_.size() && !format.alpha);
        }
        images_.end_frame();
        if (result->size() != format.size || result->format() != GL_RGBA8) {
            const Texture scaled = context_.textures().make(format).texture;
            canvas_.copy(*result, *scaled);
            result = scaled;
        }
        // Any other last pass does this itself, but a buffer must keep what the shader has put in it.
        if (format.alpha && document_->keeps_result()) result = images_.black_where_clear(*result, canvas_);
        return {.format = format, .texture = result};
    }

private:
    // These two give the number of texture units that they have used.

    int bind_images(GLuint program) const {
        int unit = 0;
        for (std::size_t i = 0; i < document_->images.size(); ++i) {
            const GLint location =
                glGetUniformLocation(program, uniform_name(document_->images[i].name).c_str());
            if (location < 0) continue;
            glActiveTexture(GL_TEXTURE0 + unit);
            glBindTexture(GL_TEXTURE_2D, images_[i].name());
            glUniform1i(location, unit++);
        }
        for (const HostUniform& uniform : document_->host_uniforms) {
            if (uniform.source != HostUniform::Source::image_size) continue;
            const Size size = images_[uniform.image].size();
            send(program, uniform, {1.0 * size.width, 1.0 * size.height, 1});
        }
        return unit;
    }

    /// One buffer may be read in several ways, so each channel has a sampler object.
    int bind_channels(GLuint program, const Pass& pass, std::span<const gl::Texture* const> textures) {
        while (samplers_.size() < textures.size())
            samplers_.emplace_back(gl::generate(glGenSamplers),
                                   [](GLuint name) { glDeleteSamplers(1, &name); });
        int unit = 0;
        for (const Channel& channel : pass.channels) {
            const GLuint sampler = samplers_[unit].get();
            const GLint filter = channel.filter == Channel::Filter::nearest ? GL_NEAREST : GL_LINEAR;
            glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, filter);
            glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER,
                                channel.filter == Channel::Filter::mipmap ? GL_LINEAR_MIPMAP_LINEAR : filter);
            const bool repeats = channel.repeats.value_or(channel.image && images_.repeats(*channel.image));
            for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
                glSamplerParameteri(sampler, axis, repeats ? GL_REPEAT : GL_CLAMP_TO_EDGE);
            glBindSampler(unit, sampler);
            glActiveTexture(GL_TEXTURE0 + unit);
            glBindTexture(GL_TEXTURE_2D, textures[unit]->name());
            const Size size = textures[unit]->size();
            glUniform3f(glGetUniformLocation(program, fmt::format("iChannelResolution[{}]", unit).c_str()),
                        static_cast<float>(size.width), static_cast<float>(size.height), 1);
            glUniform1i(glGetUniformLocation(program, fmt::format("iChannel{}", unit).c_str()), unit);
            ++unit;
        }
        return unit;
    }

    Texture draw(std::size_t index, bool opaque) {
        const Pass& pass = document_->passes[index];
        Texture target = images_.fresh(pass.target);
        if (leaves_gaps_ || !pass.triangles.empty()) {
            gl::Vec4 background = uniforms_.vector(pass.background);
            if (opaque) background[3] = 1;
            canvas_.clear(*target, background);
        }
        std::array<const gl::Texture*, 4> channels{};
        for (std::size_t i = 0; document_->is_shadertoy() && i < channels.size(); ++i)
            channels.at(i) = &images_.for_channel(pass.channels.at(i), canvas_);
        const GLuint program = programs_[index]->get();
        glUseProgram(program);
        glUniform1i(glGetUniformLocation(program, "isf_opaque"), opaque ? 1 : 0);
        uniforms_.send(program, target->size());
        int units = document_->is_shadertoy() ? bind_channels(program, pass, channels) : bind_images(program);
        if (const GLint location = glGetUniformLocation(program, "isf_cancelled"); location >= 0) {
            glActiveTexture(GL_TEXTURE0 + units);
            context_.bind_cancel_flag();
            glUniform1i(location, units);
        }
        pass.triangles.empty() ? canvas_.draw_quad(*target)
                               : canvas_.draw_mesh(*target, 3 * triangles_[index]);
        while (document_->is_shadertoy() && units > 0) glBindSampler(--units, 0);
        images_.keep(pass.target, target);
        return target;
    }

    std::shared_ptr<const Document> document_;
    gl::Context& context_;
    Programs programs_;
    Images images_;
    Uniforms uniforms_;
    gl::Canvas canvas_;
    bool leaves_gaps_;
    std::vector<gl::Handle> samplers_;
    std::vector<int> triangles_;
};

}  // namespace
}  // namespace isf

EffectType isf_effect(const ShaderText& text, bool is_builtin, const isf::CpuForm* cpu_form) {
    using namespace isf;
    Document read = read_document(text);
    read.may_hang = !is_builtin;
    const auto document = std::make_shared<const Document>(std::move(read));
    EffectType::Factory make_cpu;
    if (cpu_form != nullptr) {
        make_cpu = [document, cpu_form](const Services& services) {
            return make_cpu_effect(document, *cpu_form, services.threads);
        };
    }
    return {.name = std::filesystem::path(text.path).stem().string(),
            .description = document->description,
            .group = document->group,
            .params = document->params,
            .make_cpu = make_cpu,
            .make_gl =
                [document](const Services& services) {
                    return std::make_unique<IsfEffect>(document, services.host);
                },
            .prefers_gpu = cpu_form != nullptr && cpu_form->prefers_gpu,
            .prefiltering =
                document->autolight ? EffectType::Prefiltering::light : EffectType::Prefiltering::none,
            .local_contrast = document->local_contrast.value_or(EffectType::usual_local_contrast),
            .lies_over_input =
                document->alpha == Document::Alpha::own &&
                std::ranges::none_of(
                    document->images,
                    [](const Image& image) { return image.kind == Image::Kind::video || image.shows_video; }),
            .needs_audio = std::ranges::any_of(document->images,
                                               [](const Image& image) {
                                                   return image.kind == Image::Kind::wave ||
                                                          image.kind == Image::Kind::spectrum ||
                                                          image.kind == Image::Kind::spectrum_and_wave;
                                               }),
            .precompile =
                [document](gl::Context& context) {
                    return std::make_shared<Programs>(build_programs(*document, context));
                }};
}

}  // namespace gobo
