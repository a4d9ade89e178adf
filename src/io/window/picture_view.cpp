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
    program_ = gl_.CreateProgram();
    for (const auto& [kind, text] :
         {std::pair<GLenum, std::string_view>(GL_VERTEX_SHADER, embedded::view_vert),
          {GL_FRAGMENT_SHADER, embedded::view_frag}}) {
        const GLuint shader = gl_.CreateShader(kind);
        const char* start = text.data();
        const auto length = static_cast<GLint>(text.size());
        gl_.ShaderSource(shader, 1, &start, &length);
        gl_.CompileShader(shader);
        gl_.AttachShader(program_, shader);
    }
    gl_.LinkProgram(program_);
    GLint linked = GL_FALSE;
    gl_.GetProgramiv(program_, GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE)
        fail("this OpenGL driver cannot build the window's shader; update it, or use -o term");
    gl_.UseProgram(program_);

    GLuint corners = 0;
    gl_.GenVertexArrays(1, &corners);
    gl_.BindVertexArray(corners);
    constexpr std::array units{0, 1, 2, 3};
    gl_.Uniform1iv(uniform("planes"), units.size(), units.data());
    for (const int unit : units) {
        GLuint texture = 0;
        gl_.GenTextures(1, &texture);
        gl_.ActiveTexture(GL_TEXTURE0 + unit);
        gl_.BindTexture(GL_TEXTURE_2D, texture);
        gl_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        gl_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    }
    gl_.PixelStorei(GL_UNPACK_ALIGNMENT, 1);
}

void PictureView::load(const Frame& frame) {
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
    if (same) return;
    if (gl_.GetError() != GL_NO_ERROR)
        fail("a picture of {} is too large for this GPU's window; lower --size", describe(format));

    std::array<float, 9> matrix{};
    const ColorMatrix rows = rgb_from_yuv(format.tags);
    for (int i = 0; i < 9; ++i) matrix.at(i) = static_cast<float>(rows.at(i / 3).at(i % 3));
    gl_.UniformMatrix3fv(uniform("rgb_from_yuv"), 1, GL_TRUE, matrix.data());
    gl_.Uniform1i(uniform("is_rgb"), format.is_rgb());
    gl_.Uniform1i(uniform("has_alpha"), format.alpha);
    gl_.Uniform1f(uniform("black"), static_cast<float>(format.levels().black) / 255);
    const Size step = format.subsampling(1);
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
    const float zoom = static_cast<float>(placement.size.width) / static_cast<float>(format_->size.width);
    // Glyphs and dots shimmer unless a much smaller picture is filtered.
    const bool reduced = zoom < 0.7F;
    for (int plane = 0; plane < format_->plane_count(); ++plane) {
        gl_.ActiveTexture(GL_TEXTURE0 + plane);
        gl_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                          reduced ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
        if (reduced) gl_.GenerateMipmap(GL_TEXTURE_2D);
    }
    gl_.Uniform1f(uniform("zoom"), std::max(zoom, 1.0F));
    gl_.Viewport(placement.left, room.height - placement.top - placement.size.height, placement.size.width,
                 placement.size.height);
    gl_.DrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace gobo::window
