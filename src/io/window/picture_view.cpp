#include "picture_view.hpp"

#include <algorithm>

#include "conformer.hpp"
#include "fail.hpp"
#include "view_frag.hpp"
#include "view_vert.hpp"

namespace gobo::window {

Placement::Placement(Size picture, Size room)
    : size(fit_within(picture, room)),
      left((room.width - size.width) / 2),
      top((room.height - size.height) / 2) {}

PictureView::PictureView(GLADloadfunc find) {
    if (gladLoadGLContext(&gl_, find) < GLAD_MAKE_VERSION(3, 3))
        fail("a window needs OpenGL 3.3; use -o term");
    use_program({});

    gl_.GenVertexArrays(1, &corners_);
    gl_.GenTextures(static_cast<GLsizei>(textures_.size()), textures_.data());
    bind();
    for (GLuint unit = 0; unit < textures_.size(); ++unit) {
        gl_.ActiveTexture(GL_TEXTURE0 + unit);
        gl_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        gl_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
        // Mipmaps alone would blur glyphs that still have room to be read.
        gl_.TexParameterf(GL_TEXTURE_2D, GL_TEXTURE_LOD_BIAS, -0.4F);
    }
    gl_.ActiveTexture(GL_TEXTURE0);
}

void PictureView::use_program(Variant variant) {
    if (const auto built = programs_.find(variant); built != programs_.end()) {
        program_ = built->second;
        return gl_.UseProgram(program_);
    }
    program_ = gl_.CreateProgram();
    for (const auto& [kind, text] :
         {std::pair<GLenum, std::string_view>(GL_VERTEX_SHADER, embedded::view_vert),
          {GL_FRAGMENT_SHADER, embedded::view_frag}}) {
        const GLuint shader = gl_.CreateShader(kind);
        const std::string source = fmt::format(
            "#version 330 core\n#define IS_RGB {:d}\n#define HAS_ALPHA {:d}\n#define UNSCALED {:d}\n{}",
            variant.is_rgb, variant.has_alpha, variant.is_unscaled, text);
        const char* start = source.c_str();
        gl_.ShaderSource(shader, 1, &start, nullptr);
        gl_.CompileShader(shader);
        gl_.AttachShader(program_, shader);
    }
    gl_.LinkProgram(program_);
    GLint linked = GL_FALSE;
    gl_.GetProgramiv(program_, GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE)
        fail("this OpenGL driver cannot build the window's shader; update it, or use -o term");
    programs_[variant] = program_;
    gl_.UseProgram(program_);
    constexpr std::array units{0, 1, 2, 3};
    gl_.Uniform1iv(uniform("planes"), units.size(), units.data());
}

void PictureView::bind() {
    gl_.BindVertexArray(corners_);
    for (GLuint unit = 0; unit < textures_.size(); ++unit) {
        gl_.ActiveTexture(GL_TEXTURE0 + unit);
        gl_.BindTexture(GL_TEXTURE_2D, textures_.at(unit));
    }
}

void PictureView::load(const Frame& frame) {
    bind();
    gl_.PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    has_mipmaps_ = false;
    const FrameFormat& format = frame.format;
    const bool same = std::exchange(format_, format) == format;
    const int bytes = format.is_rgb() ? 4 : 1;
    const GLenum channels = format.is_rgb() ? GL_RGBA : GL_RED;
    for (int plane = 0; plane < format.plane_count(); ++plane) {
        const Size size{format.plane_size(plane).width / bytes, format.plane_size(plane).height};
        gl_.ActiveTexture(GL_TEXTURE0 + plane);
        gl_.PixelStorei(GL_UNPACK_ROW_LENGTH, static_cast<GLint>(frame.planes[plane].stride / bytes));
        if (!same) {
            gl_.TexImage2D(GL_TEXTURE_2D, 0, format.is_rgb() ? GL_RGBA8 : GL_R8, size.width, size.height, 0,
                           channels, GL_UNSIGNED_BYTE, nullptr);
        }
        gl_.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.width, size.height, channels, GL_UNSIGNED_BYTE,
                          frame.planes[plane].data);
    }
    gl_.PixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    gl_.ActiveTexture(GL_TEXTURE0);
    if (!same && gl_.GetError() != GL_NO_ERROR)
        fail("a picture of {} is too large for this GPU's window; lower --size", describe(format));
}

void PictureView::describe_format(const FrameFormat& format) {
    std::array<float, 9> matrix{};
    const ColorMatrix rows = rgb_from_yuv(format.tags);
    for (int i = 0; i < 9; ++i) matrix.at(i) = static_cast<float>(rows.at(i / 3).at(i % 3));
    gl_.UniformMatrix3fv(uniform("rgb_from_yuv"), 1, GL_TRUE, matrix.data());
    gl_.Uniform1f(uniform("black"), static_cast<float>(format.levels().black) / 255);
    const Size step = format.subsampling(1);
    gl_.Uniform2f(uniform("chroma_step"), static_cast<float>(step.width), static_cast<float>(step.height));
    const auto span = [](int side, int by) {
        return static_cast<float>(side) / static_cast<float>(round_up(side, by));
    };
    gl_.Uniform2f(uniform("chroma_span"), span(format.size.width, step.width),
                  span(format.size.height, step.height));
}

void PictureView::draw(Size room) {
    gl_.ClearColor(0, 0, 0, 1);
    gl_.Clear(GL_COLOR_BUFFER_BIT);
    if (!format_ || room.width < 1 || room.height < 1) return;
    const Placement placement(format_->size, room);
    const Area whole{placement.left, placement.top, placement.size};
    paint(room, whole, whole, false);
}

void PictureView::inspect(Size room, Area whole, Area clip) {
    const int left = std::max(whole.left, clip.left);
    const int top = std::max(whole.top, clip.top);
    const Size size{std::min(whole.left + whole.size.width, clip.left + clip.size.width) - left,
                    std::min(whole.top + whole.size.height, clip.top + clip.size.height) - top};
    if (!format_ || size.width < 1 || size.height < 1) return;
    gl_.Disable(GL_BLEND);
    gl_.Disable(GL_SCISSOR_TEST);
    paint(room, whole, {left, top, size}, true);
}

void PictureView::paint(Size room, Area whole, Area clip, bool inspecting) {
    use_program({format_->is_rgb(), format_->alpha, inspecting && whole.size == format_->size});
    describe_format(*format_);
    bind();
    const auto ratio = [](int part, int all) { return static_cast<float>(part) / static_cast<float>(all); };
    const float zoom = ratio(whole.size.width, format_->size.width);
    // Glyphs and dots shimmer unless a much smaller picture is filtered.
    const bool reduced = zoom < 0.7F;
    const bool whole_zoom =
        whole.size.width % format_->size.width == 0 && whole.size.height % format_->size.height == 0;
    const GLint filter = inspecting && whole_zoom ? GL_NEAREST : GL_LINEAR;
    for (int plane = 0; plane < format_->plane_count(); ++plane) {
        gl_.ActiveTexture(GL_TEXTURE0 + plane);
        gl_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, reduced ? GL_LINEAR_MIPMAP_LINEAR : filter);
        gl_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
        if (reduced && !has_mipmaps_) gl_.GenerateMipmap(GL_TEXTURE_2D);
    }
    gl_.ActiveTexture(GL_TEXTURE0);
    has_mipmaps_ |= reduced;
    gl_.Uniform1f(uniform("zoom"), std::max(zoom, 1.0F));
    gl_.Uniform1i(uniform("sharp_chroma"), inspecting && zoom >= 1);
    gl_.Uniform1i(uniform("chequered"), inspecting);
    gl_.Uniform4f(uniform("part"), ratio(clip.left - whole.left, whole.size.width),
                  ratio(clip.top - whole.top, whole.size.height), ratio(clip.size.width, whole.size.width),
                  ratio(clip.size.height, whole.size.height));
    gl_.Viewport(clip.left, room.height - clip.top - clip.size.height, clip.size.width, clip.size.height);
    gl_.DrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace gobo::window
