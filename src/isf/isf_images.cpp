#include "isf_images.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "audio_analysis.hpp"
#include "convert.hpp"
#include "fail.hpp"
#include "gl_dialect.hpp"
#include "premultiply_frag.hpp"
#include "premultiply_vert.hpp"

namespace gobo::isf {
namespace {

using Kind = Image::Kind;

int side_of(const std::string& expression, int own, const Variables& variables) {
    if (expression.empty()) return own;
    const double side = evaluate(expression, variables);
    if (std::isnan(side)) fail("'{}' gives no number", expression);
    if (side >= max_side + 1)
        fail("'{}' gives {:g}, which is past the limit of {} pixels a side", expression, side, max_side);
    return static_cast<int>(std::max(side, 1.0));
}

/// The value furthest from 0 in this column's share, so that one column tells the whole volume.
float peak_of(std::span<const float> values, std::size_t column, std::size_t columns) {
    const std::size_t first = column * values.size() / columns;
    const std::size_t end = std::max(first + 1, (column + 1) * values.size() / columns);
    return std::ranges::max(values.subspan(first, end - first), {},
                            [](float value) { return std::abs(value); });
}

/// An RGB picture. The texture is made, unless it has that size.
void write_picture(const Image& image, const Frame& picture, Texture& texture) {
    if (!texture || texture->size() != picture.format.size)
        texture = std::make_shared<gl::Texture>(picture.format.size);
    texture->write(picture.planes[0].data, GL_UNSIGNED_BYTE, static_cast<int>(picture.planes[0].stride / 4));
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T}) {
        if (image.repeats) glTexParameteri(GL_TEXTURE_2D, axis, GL_REPEAT);
    }
}

}  // namespace

Images::Images(const Document& document, Host& host)
    : document_(document), host_(host), context_(host.gl()), slots_(document.images.size()) {
    blank_.write(Channels{}.data(), GL_UNSIGNED_BYTE, 1);
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        const Image& image = document.images[i];
        if (image.kind != Kind::imported) continue;
        slots_[i].texture = load(image, image.path);
    }
}

Texture Images::load(const Image& image, const std::string& path) const {
    if (path.empty()) return nullptr;
    return at_origin(fmt::format("{}: image '{}'", document_.code.path, image.name), [&] {
        const Bytes bytes = host_.asset(path);
        const Frame picture =
            at_origin("'" + path + "'", [&] { return host_.decode_picture(bytes, PictureUse::color); });
        Texture texture;
        write_picture(image, picture, texture);
        return texture;
    });
}

void Images::choose(const Values& values) {
    std::vector<Slot> slots = slots_;
    for (std::size_t param = 0; param < values.size(); ++param) {
        const auto image = std::ranges::find(document_.images, document_.params[param].name, &Image::name);
        if (image == document_.images.end()) continue;
        Slot& slot = slots[image - document_.images.begin()];
        const auto& file = std::get<std::string>(values[param]);
        if (std::exchange(slot.file, file) == file) continue;
        slot.texture = input_name(file) ? nullptr : load(*image, file);
        slot.shown = {};
        slot.levels_are_of_file = false;
    }
    slots_ = std::move(slots);
    sized_for_ = {};
}

void Images::set_sizes(Size frame, const Variables& variables, gl::Canvas& canvas) {
    sized_for_ = {};
    std::int64_t bytes = 0;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        const Image& image = document_.images[i];
        Slot& slot = slots_[i];
        if (image.kind != Kind::buffer) continue;
        at_origin(fmt::format("{}: buffer '{}'", document_.code.path, image.name), [&] {
            const Size size{side_of(image.width, frame.width, variables),
                            side_of(image.height, frame.height, variables)};
            check_frame_size(size.width, size.height);
            bytes += std::int64_t{size.width} * size.height * (image.is_float ? 16 : 4);
            if (bytes > std::int64_t{max_gibibytes} << 30)
                fail("at {}x{} it takes the shader past the limit of {} GiB of buffers", size.width,
                     size.height, max_gibibytes);
            if (std::exchange(slot.size, size) != size) slot.spares.clear();
        });
    }
    sized_for_ = frame;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        Slot& slot = slots_[i];
        if (!document_.images[i].persistent || (slot.texture && slot.texture->size() == slot.size)) continue;
        const Texture resized = fresh(i);
        slot.texture ? canvas.copy(*slot.texture, *resized) : canvas.clear(*resized, {});
        slot.texture = resized;
    }
}

void Images::hear(const Image& image, Slot& slot, const AudioAnalysis& audio) {
    const bool wave = image.kind == Kind::wave;
    slot.size = {image.columns > 0 ? image.columns : (wave ? AudioAnalysis::samples : AudioAnalysis::bins),
                 static_cast<int>(audio.channels.size())};
    if (!slot.texture || slot.texture->size() != slot.size)
        slot.texture = std::make_shared<gl::Texture>(slot.size, GL_RGBA32F);
    texels_.clear();
    // The first channel is the bottom row.
    for (int row = 0; row < slot.size.height; ++row) {
        const AudioAnalysis::Channel& channel = audio.channels[slot.size.height - 1 - row];
        for (int column = 0; column < slot.size.width; ++column) {
            const float peak = peak_of(wave ? channel.wave : channel.spectrum, column, slot.size.width);
            // The root lifts speech and music, whose bins are far below full scale, into view.
            const float level = wave ? 0.5F + peak / 2 : std::sqrt(peak);
            texels_.push_back({level, level, level, 1});
        }
    }
    slot.texture->write(texels_.data(), GL_FLOAT, slot.size.width);
}

/// The wave lies above the lower half of the spectrum, which runs from -100 to -30 dB as in Web Audio.
void Images::hear_as_shadertoy(Slot& slot, const AudioAnalysis& audio) {
    constexpr int columns = 512;
    if (!slot.texture) slot.texture = std::make_shared<gl::Texture>(Size{columns, 2}, GL_RGBA32F);
    const AudioAnalysis::Channel& channel = audio.channels[0];
    texels_.clear();
    for (const float sample : std::span(channel.wave).last(columns))
        texels_.push_back({0.5F + sample / 2, 0, 0, 1});
    // Web Audio's window leaves a full-scale sine this share.
    constexpr float gain = 0.21F;
    for (const float bin : std::span(channel.spectrum).first(columns))
        texels_.push_back(
            {std::clamp((20 * std::log10(gain * bin + 1e-9F) + 100) / 70, 0.0F, 1.0F), 0, 0, 1});
    slot.texture->write(texels_.data(), GL_FLOAT, columns);
}

/// In floats, so that dividing again gives back the colours of what is nearly clear.
Texture Images::premultiplied(const gl::Texture& video, gl::Canvas& canvas) {
    if (!premultiplied_ || premultiplied_->size() != video.size())
        premultiplied_ = std::make_shared<gl::Texture>(video.size(), GL_RGBA32F);
    premultiply(video, *premultiplied_, false, canvas);
    return premultiplied_;
}

Texture Images::black_where_clear(const gl::Texture& picture, gl::Canvas& canvas) {
    Texture result = context_.textures().make({.size = picture.size()}).texture;
    premultiply(picture, *result, true, canvas);
    return result;
}

void Images::premultiply(const gl::Texture& from, const gl::Texture& to, bool only_clear,
                         gl::Canvas& canvas) {
    if (!premultiply_) {
        const auto whole = [](std::string_view text) {
            return fmt::format("#version {}\n{}", gl::glsl_versions().front(), text);
        };
        premultiply_ =
            context_.programs().build(whole(embedded::premultiply_vert), whole(embedded::premultiply_frag));
    }
    glUseProgram(premultiply_->get());
    glUniform1i(glGetUniformLocation(premultiply_->get(), "only_clear"), only_clear ? 1 : 0);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, from.name());
    canvas.draw_quad(to);
}

void Images::show_input(const Image& image, Slot& slot, const Frame* picture) {
    if (picture == nullptr) slot.texture.reset();
    if (picture == nullptr || (slot.texture && slot.shown.is(*picture))) return;
    const FrameFormat rgb{.size = picture->format.size, .alpha = picture->format.alpha};
    write_picture(image, picture->format.is_rgb() ? *picture : reformat(*picture, rgb, as_rgb_),
                  slot.texture);
    slot.shown = FrameIdentity(*picture);
    slot.levels_are_of_file = false;
}

void Images::begin_frame(const Frame& video, const FrameContext& frame_context, gl::Canvas& canvas) {
    const AudioAnalysis* audio = frame_context.audio;
    static const AudioAnalysis silence{{{}}};
    video_ = video.texture;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        const Image& image = document_.images[i];
        if (const auto name = input_name(slots_[i].file))
            show_input(image, slots_[i], frame_context.input(*name));
        if (image.kind == Kind::video)
            slots_[i].texture = document_.premultiplied && video.format.alpha
                                    ? premultiplied(*video.texture, canvas)
                                    : video.texture;
        if (image.kind == Kind::wave || image.kind == Kind::spectrum)
            hear(image, slots_[i], audio != nullptr ? *audio : silence);
        if (image.kind == Kind::spectrum_and_wave)
            hear_as_shadertoy(slots_[i], audio != nullptr ? *audio : silence);
    }
}

void Images::end_frame() {
    video_.reset();
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        const Image& image = document_.images[i];
        if (image.kind == Kind::video || (image.kind == Kind::buffer && !image.persistent))
            slots_[i].texture.reset();
    }
}

const gl::Texture& Images::operator[](std::size_t image) const {
    if (slots_[image].texture) return *slots_[image].texture;
    return document_.images[image].shows_video && slots_[image].file.empty() && video_ ? *video_ : blank_;
}

const gl::Texture& Images::for_channel(const Channel& channel, gl::Canvas& canvas) {
    if (!channel.image) return blank_;
    const gl::Texture& texture = (*this)[*channel.image];
    Slot& slot = slots_[*channel.image];
    if (channel.filter != Channel::Filter::mipmap) return texture;
    if (slot.levels_are_of_file) return *slot.levels;
    if (!slot.levels || slot.levels->size() != texture.size())
        slot.levels =
            std::make_shared<gl::Texture>(texture.size(), texture.format(), gl::Texture::Levels::all);
    canvas.copy(texture, *slot.levels, true);
    glBindTexture(GL_TEXTURE_2D, slot.levels->name());
    glGenerateMipmap(GL_TEXTURE_2D);
    slot.levels_are_of_file = !slot.file.empty();
    return *slot.levels;
}

Texture Images::fresh(std::size_t buffer) {
    const bool is_float = document_.images[buffer].is_float;
    Slot& slot = slots_[buffer];
    if (!is_float && slot.size == sized_for_) return context_.textures().make({.size = slot.size}).texture;
    return slot.spares.lend(slot.size, is_float ? GL_RGBA32F : GL_RGBA8);
}

}  // namespace gobo::isf
