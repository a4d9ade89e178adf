#include <algorithm>
#include <cmath>
#include <filesystem>

#include "fail.hpp"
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
          leaves_gaps_(!document_->code.vertex_path.empty() ||
                       has_word(document_->code.fragment, "discard")) {}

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

    FrameFormat output_format(const FrameFormat& input) const override {
        FrameFormat output = input;
        const std::string& background = document_->passes.back().background;
        output.alpha = document_->alpha == Document::Alpha::own ||
                       (document_->alpha == Document::Alpha::of_input &&
                        (input.alpha || (!background.empty() && uniforms_.color(background)[3] < 1)));
        return output;
    }

    Memory memory() const override {
        const std::string code = document_->code.fragment + document_->code.vertex;
        const auto is_read = [&](const char* name) { return has_word(code, name); };
        constexpr std::array counters{"FRAMEINDEX", "TIMEDELTA", "iFrame", "iTimeDelta", "iFrameRate"};
        return std::ranges::any_of(document_->images, &Image::persistent) ||
                       std::ranges::any_of(counters, is_read)
                   ? Memory::unknown
                   : Memory::none;
    }

    Frame render(const Frame& input, const FrameContext& frame_context, Needs /*needs*/) override {
        const FrameFormat format = output_format(input.format);
        prepare(format.size);
        uniforms_.begin_frame(format.size, frame_context);
        images_.begin_frame(input, frame_context.audio, canvas_);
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
    void bind_images(GLuint program) const {
        int unit = 0;
        for (std::size_t i = 0; i < document_->images.size(); ++i) {
            const gl::Texture& texture = images_[i];
            if (document_->is_shadertoy && i < 4) {
                glUniform3f(glGetUniformLocation(program, fmt::format("iChannelResolution[{}]", i).c_str()),
                            static_cast<float>(texture.size().width),
                            static_cast<float>(texture.size().height), 1);
            }
            const GLint location = glGetUniformLocation(program, document_->images[i].name.c_str());
            if (location < 0) continue;
            glActiveTexture(GL_TEXTURE0 + unit);
            glBindTexture(GL_TEXTURE_2D, texture.name());
            glUniform1i(location, unit++);
        }
        if (const GLint location = glGetUniformLocation(program, "isf_cancelled"); location >= 0) {
            glActiveTexture(GL_TEXTURE0 + unit);
            context_.bind_cancel_flag();
            glUniform1i(location, unit);
        }
    }

    Texture draw(std::size_t index, bool opaque) {
        const Pass& pass = document_->passes[index];
        Texture target = images_.fresh(pass.target);
        if (leaves_gaps_ || !pass.triangles.empty()) {
            gl::Vec4 background = uniforms_.color(pass.background);
            if (opaque) background[3] = 1;
            canvas_.clear(*target, background);
        }
        const GLuint program = programs_[index]->get();
        glUseProgram(program);
        glUniform1i(glGetUniformLocation(program, "isf_opaque"), opaque ? 1 : 0);
        uniforms_.send(program, target->size());
        bind_images(program);
        pass.triangles.empty() ? canvas_.draw_quad(*target)
                               : canvas_.draw_mesh(*target, 3 * triangles_[index]);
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
    std::vector<int> triangles_;
};

}  // namespace
}  // namespace isf

EffectType isf_effect(const ShaderText& text, bool is_builtin) {
    using namespace isf;
    Document read = read_document(text);
    read.may_hang = !is_builtin;
    const auto document = std::make_shared<const Document>(std::move(read));
    return {.name = std::filesystem::path(text.path).stem().string(),
            .description = document->description,
            .group = document->group,
            .params = document->params,
            .make_gl =
                [document](const Services& services) {
                    return std::make_unique<IsfEffect>(document, services.host);
                },
            .prefiltering =
                document->autolight ? EffectType::Prefiltering::light : EffectType::Prefiltering::none,
            .local_contrast = document->local_contrast.value_or(EffectType::usual_local_contrast),
            .needs_audio = std::ranges::any_of(document->images,
                                               [](const Image& image) {
                                                   return image.kind == Image::Kind::wave ||
                                                          image.kind == Image::Kind::spectrum;
                                               }),
            .precompile =
                [document](gl::Context& context) {
                    return std::make_shared<Programs>(build_programs(*document, context));
                }};
}

}  // namespace gobo
