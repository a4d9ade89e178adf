#include "layer.hpp"

#include <algorithm>
#include <cmath>

#include "animation.hpp"
#include "conformer.hpp"
#include "fail.hpp"
#include "mask_shapes.hpp"
#include "text.hpp"

namespace gobo {
namespace {

using MaskKind = MaskChoice::Kind;

bool is_all_opaque(PlaneView alpha) {
    for (int y = 0; y < alpha.size.height; ++y) {
        if (std::count(alpha.row(y), alpha.row(y) + alpha.size.width, 255) != alpha.size.width) return false;
    }
    return true;
}

void draw_as_grey(PlaneView mask, const Frame& frame) {
    fill_black(frame);
    const LumaLevels levels = frame.format.levels();
    const PlaneView first = plane_view(frame, 0);
    for (int y = 0; y < mask.size.height; ++y) {
        for (int x = 0; x < mask.size.width; ++x) {
            std::fill_n(
                first.row(y) + x * first.channels, std::min(first.channels, 3),
                levels.black + multiply_bytes(mask.row(y)[x], static_cast<std::uint8_t>(levels.span())));
        }
    }
}

}  // namespace

Layer::Layer(Host& host, bool lies_over) : host_(host), lies_over_(lies_over) {
    for (const ParamSpec& spec : layer_params()) defaults_.push_back(spec.parse(spec.initial));
    values_ = next_ = defaults_;
    settings_ = LayerSettings::table().read(values_);
}

bool Layer::configure(std::span<const std::optional<Value>> values) {
    bool structural = false;
    for (std::size_t i = 0; i < values.size(); ++i) {
        next_[i] = values[i] ? *values[i] : defaults_[i];
        structural |= !layer_params()[i].is_continuous() && next_[i] != values_[i];
    }
    if (next_ == values_) return false;
    const bool was_whole = settings_.mix == 1;
    if (structural) {
        LayerSettings next = LayerSettings::table().read(next_);
        const MaskChoice mask = MaskChoice::parse(next.mask);
        // So that a build with no model says so now.
        if (mask.is_of_person()) host_.person_model();
        if (next.mask != settings_.mask) {
            pictures_ = mask.kind == MaskKind::file
                            ? at_origin("mask", [&] { return host_.read_animation(next.mask); })
                            : std::vector<Frame>();
        }
        settings_ = std::move(next);
        mask_ = mask;
    } else {
        LayerSettings::table().read_continuous(next_, settings_);
    }
    values_ = next_;
    kept_for_.reset();
    return structural || was_whole != (settings_.mix == 1);
}

bool Layer::is_plain() const {
    const auto [mix, blend, lies_over] = merging();
    return mix == 1 && blend == Blend::normal && !lies_over && mask_.kind == MaskKind::none;
}

Merger::Settings Layer::merging() const {
    if (settings_.blend == Blend::replace) return {.mix = settings_.mix};
    return {settings_.mix, settings_.blend, lies_over_};
}

FrameFormat Layer::output_format(const FrameFormat& input, const FrameFormat& result) const {
    FrameFormat format = Merger::output_format(input, result, merging());
    if (shows_mask()) format.alpha = false;
    return format;
}

std::string Layer::describe() const {
    return fmt::format("mix {:g}, {}, mask {}", settings_.mix,
                       layer_params()[1].choices.at(static_cast<int>(settings_.blend)),
                       printable(settings_.mask));
}

Frame Layer::read_source(const Frame& source, const Frame& frame) {
    if (mask_.kind != MaskKind::key) return frame;
    key_.select(source, mask_.key, settings_.tolerance, selected_.resize(source.format.size));
    return key_.remove_spill(frame, mask_.key, settings_.spill * settings_.mix, selected_.view());
}

PlaneView Layer::from_picture(const Frame& picture, Size size) {
    const bool by_alpha = picture.format.alpha && !is_all_opaque(alpha_of(picture, room_));
    const PlaneView mask = selected_.resize(size);
    resample_(by_alpha ? alpha_of(picture, room_) : luma_of(picture, room_), {}, mask, Filter::linear);
    if (!by_alpha) stretch_levels(mask, mask, picture.format.levels().black, picture.format.levels().white);
    return mask;
}

std::optional<PlaneView> Layer::selection(const Frame& input, const FrameContext& frame_context,
                                          const PersonMask& person) {
    const Size size = input.format.size;
    switch (mask_.kind) {
        case MaskKind::none: return std::nullopt;
        case MaskKind::person:
        case MaskKind::background: return person.mask();
        case MaskKind::key: break;
        case MaskKind::ellipse: draw_ellipse(selected_.resize(size), settings_.center, settings_.size); break;
        case MaskKind::rect: draw_rect(selected_.resize(size), settings_.center, settings_.size); break;
        case MaskKind::bright:
        case MaskKind::dark: {
            // The ramp lies wholly beyond black at a threshold of 0, and beyond white at 1.
            constexpr int ramp = 24;
            const LumaLevels levels = input.format.levels();
            const int low = levels.black - ramp +
                            static_cast<int>(std::lround(settings_.threshold * (levels.span() + ramp)));
            stretch_levels(luma_of(input, room_), selected_.resize(size), low, low + ramp);
            break;
        }
        case MaskKind::file: return from_picture(*frame_at(pictures_, frame_context.pts), size);
        case MaskKind::input: {
            const Frame* picture = frame_context.input(std::string_view(settings_.mask).substr(1));
            return picture != nullptr ? std::optional(from_picture(*picture, size)) : std::nullopt;
        }
    }
    return selected_.view();
}

PlaneView Layer::adjusted(PlaneView selected) {
    const bool inverts =
        settings_.invert != (mask_.kind == MaskKind::background || mask_.kind == MaskKind::dark);
    const int grow = static_cast<int>(std::lround(settings_.grow));
    if (!inverts && grow == 0 && settings_.feather == 0) return selected;
    const PlaneView mask = adjusted_.resize(selected.size);
    inverts ? invert_mask(selected, mask) : copy(selected, mask);
    if (grow != 0) grow_mask(mask, grow, room_);
    if (settings_.feather > 0) feather_(mask, mask, settings_.feather / 2, settings_.feather / 2);
    return mask;
}

const Plane* Layer::begin(const Frame& input, const FrameContext& frame_context, const PersonMask& person,
                          const Effect& effect) {
    input_ = input;
    const Size size = input.format.size;
    const Size tile = effect.tile_size().value_or(Size{1, 1});
    if (kept_for_ == std::pair(size, tile)) return &applied_->plane;

    applied_ = selection(input, frame_context, person);
    if (!applied_) return nullptr;
    applied_ = adjusted(*applied_);
    if (tile != Size{1, 1}) {
        snap_to_tiles(*applied_, adjusted_.resize(size), tile, needs_person(), tiles_);
        applied_ = adjusted_.view();
    }
    if (mask_.kind == MaskKind::ellipse || mask_.kind == MaskKind::rect || pictures_.size() == 1)
        kept_for_.emplace(size, tile);
    return &applied_->plane;
}

std::shared_ptr<const CellGrid> Layer::masked_cells(const std::shared_ptr<const CellGrid>& cells) {
    if (shows_mask()) return nullptr;
    if (!applied_) return cells;
    const CellGrid& all = *cells;
    const std::shared_ptr<CellGrid> grid = grids_.lend();
    *grid = all;
    for (int i = 0; i < std::ssize(grid->cells); ++i) {
        if (applied_->row(i / all.columns * all.cell.height)[i % all.columns * all.cell.width] == 0)
            grid->cells[i] = {
                .ink = all.background, .ground = all.background, .ground_alpha = all.background.a};
    }
    return grid;
}

Frame Layer::end(const Frame& result) {
    const Frame input = std::exchange(input_, {});
    if (shows_mask()) {
        Frame shown = shown_.make(output_format(input.format, result.format));
        applied_ ? draw_as_grey(*applied_, shown) : fill_color(shown, {255, 255, 255});
        return shown;
    }
    return merge_(input, result, applied_, merging());
}

}  // namespace gobo
