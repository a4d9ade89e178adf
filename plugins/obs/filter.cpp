#include "filter.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <string_view>
#include <utility>

namespace gobo::plugin {
namespace {

struct FrameLayout {
    video_format theirs;
    gobo_format ours;
    int planes;
};

constexpr std::array<FrameLayout, 9> frame_layouts{{{VIDEO_FORMAT_I420, GOBO_FORMAT_I420, 3},
                                                    {VIDEO_FORMAT_I422, GOBO_FORMAT_I422, 3},
                                                    {VIDEO_FORMAT_I444, GOBO_FORMAT_I444, 3},
                                                    {VIDEO_FORMAT_NV12, GOBO_FORMAT_NV12, 2},
                                                    {VIDEO_FORMAT_YUY2, GOBO_FORMAT_YUYV, 1},
                                                    {VIDEO_FORMAT_UYVY, GOBO_FORMAT_UYVY, 1},
                                                    {VIDEO_FORMAT_RGBA, GOBO_FORMAT_RGBA, 1},
                                                    {VIDEO_FORMAT_BGRA, GOBO_FORMAT_BGRA, 1},
                                                    {VIDEO_FORMAT_BGRX, GOBO_FORMAT_BGRX, 1}}};

/// A frame has its matrix as numbers, and no name for it.
bool has_matrix(const obs_source_frame& frame, video_colorspace space) {
    std::array<float, 16> matrix{};
    video_format_get_parameters(space, frame.full_range ? VIDEO_RANGE_FULL : VIDEO_RANGE_PARTIAL,
                                matrix.data(), nullptr, nullptr);
    return std::ranges::equal(matrix, frame.color_matrix,
                              [](float a, float b) { return std::abs(a - b) < 0.01F; });
}

/// Nothing for a frame that the C API cannot take as it is.
std::optional<gobo_image> view_of(const obs_source_frame& frame) {
    const auto* layout = std::ranges::find(frame_layouts, frame.format, &FrameLayout::theirs);
    if (layout == frame_layouts.end() || frame.trc == VIDEO_TRC_PQ || frame.trc == VIDEO_TRC_HLG)
        return std::nullopt;
    gobo_image image = image_of(layout->ours, frame.width, frame.height);
    image.is_full_range = frame.full_range ? 1 : 0;
    if (has_matrix(frame, VIDEO_CS_601)) image.matrix = GOBO_MATRIX_BT601;
    const bool is_known = image.matrix == GOBO_MATRIX_BT601 || has_matrix(frame, VIDEO_CS_709);
    if (!(format_is_yuv(frame.format) ? is_known : frame.full_range)) return std::nullopt;
    for (int plane = 0; plane < layout->planes; ++plane) {
        const bool is_halved =
            plane > 0 && (image.format == GOBO_FORMAT_I420 || image.format == GOBO_FORMAT_NV12);
        const std::ptrdiff_t rows = is_halved ? (image.height + 1) / 2 : image.height;
        const std::ptrdiff_t stride = frame.linesize[plane];
        image.planes[plane] = frame.data[plane] + (frame.flip ? (rows - 1) * stride : 0);
        image.strides[plane] = frame.flip ? -stride : stride;
    }
    return image;
}

/// Paused sources that a filter has left with its look in their texture. The next filter must not read that
/// back, since a look such as `invert` would undo itself.
class SourceSet {
public:
    void add(obs_source_t* source) {
        const std::scoped_lock lock(mutex_);
        sources_.insert(source);
    }

    /// A new source may have an old one's address, so only one that is still paused counts.
    bool take(obs_source_t* source) {
        const std::scoped_lock lock(mutex_);
        return sources_.erase(source) > 0 && obs_source_media_get_state(source) == OBS_MEDIA_STATE_PAUSED;
    }

private:
    std::mutex mutex_;
    std::set<obs_source_t*> sources_;
};

SourceSet& sources_left_filtered() {
    static SourceSet sources;
    return sources;
}

}  // namespace

Filter::Filter(obs_data_t* settings, obs_source_t* context)
    : context_(context), look_([context] { obs_source_update_properties(context); }) {
    signal_handler_connect(obs_source_get_signal_handler(context), "enable", on_enable, this);
    update(settings);
}

Filter::~Filter() {
    signal_handler_disconnect(obs_source_get_signal_handler(context_), "enable", on_enable, this);
}

void Filter::on_enable(void* self, calldata_t* call) {
    if (!calldata_bool(call, "enabled")) static_cast<Filter*>(self)->lose_track();
}

/// While the filter is off, frames may come that it does not see.
void Filter::lose_track() {
    if (texture_ != Texture::bare) texture_ = Texture::unknown;
}

void Filter::update(obs_data_t* settings) {
    look_.update(copy_of(settings));
    sound_.follow(obs_data_get_string(settings, key::audio_source));
}

void Filter::fire(const char* event) {
    Data once = copy_of(settings().get());
    obs_data_set_bool(once.get(), event, true);
    look_.update(std::move(once));
}

void Filter::leave_source(obs_source_t* parent) {
    hotkeys_.detach();
    is_on_source_ = false;
    const bool was_in_place = texture_.exchange(Texture::bare) != Texture::bare;
    if (was_in_place && obs_source_media_get_state(parent) == OBS_MEDIA_STATE_PAUSED)
        sources_left_filtered().add(parent);
}

void Filter::save(obs_data_t* settings) const {
    hotkeys_.save(settings);
    const std::optional<std::string> renamed =
        sound_.new_name(obs_data_get_string(settings, key::audio_source));
    if (renamed) obs_data_set_string(settings, key::audio_source, renamed->c_str());
}

void Filter::tick() {
    if (!obs_source_enabled(context_)) lose_track();
    sound_.connect();
    hotkeys_.attach();
}

double Filter::seconds() const {
    return static_cast<double>(obs_get_video_frame_time() - began_) / 1e9;
}

bool Filter::is_on_media() const {
    return (obs_source_get_output_flags(obs_filter_get_parent(context_)) & OBS_SOURCE_CONTROLLABLE_MEDIA) !=
           0;
}

/// OBS gives frames to filters before it turns or deinterlaces them, and before any filter that draws. So
/// that is right only if none of those should come first. A later filter of frames, such as a delay, could
/// still hold bare ones.
bool Filter::may_render_in_place(const obs_source_frame& frame) const {
    obs_source_t* parent = obs_filter_get_parent(context_);
    struct Survey {
        obs_source_t* ours;
        bool is_after = false;
        bool fits = true;
    } survey{context_};
    const auto visit = [](obs_source_t*, obs_source_t* other, void* data) {
        Survey& found = *static_cast<Survey*>(data);
        const std::uint32_t flags = obs_source_get_output_flags(other);
        const bool takes_frames = (flags & OBS_SOURCE_ASYNC) != 0;
        if (other == found.ours) {
            found.is_after = true;
        } else if ((flags & OBS_SOURCE_VIDEO) == 0 || !obs_source_enabled(other)) {
            return;
        } else if (found.is_after) {
            found.fits &= !takes_frames;
        } else if (obs_source_get_id(other) == std::string_view(filter_id)) {
            const auto* earlier = static_cast<const Filter*>(obs_obj_get_data(other));
            found.fits &= earlier != nullptr && earlier->texture_ != Texture::bare;
        } else {
            found.fits &= takes_frames;
        }
    };
    obs_source_enum_filters(parent, visit, &survey);
    const bool is_turned = frame.width != frame.height && obs_source_get_base_width(parent) == frame.height;
    return survey.fits && !is_turned &&
           obs_source_get_deinterlace_mode(parent) == OBS_DEINTERLACE_MODE_DISABLE;
}

obs_source_frame* Filter::filter_frame(obs_source_frame* frame) {
    const std::optional<gobo_image> image = may_render_in_place(*frame) ? view_of(*frame) : std::nullopt;
    const Look::Outcome outcome = image ? look_.render_in_place(*image, seconds()) : Look::Outcome::unsuited;
    if (outcome == Look::Outcome::done) {
        if (texture_ != Texture::filtered) texture_ = Texture::unknown;
        filtered_at_ = obs_get_video_frame_time();
        return frame;
    }
    if (outcome == Look::Outcome::unsuited) {
        const bool is_drawn = texture_ >= Texture::filtered && !is_on_media();
        texture_ = is_drawn ? Texture::last_filtered : Texture::bare;
    }
    if (texture_ == Texture::bare) return frame;
    obs_source_release_frame(obs_filter_get_parent(context_), frame);
    return nullptr;
}

void Filter::render() {
    if (!is_on_source_.exchange(true) && sources_left_filtered().take(obs_filter_get_parent(context_)))
        texture_ = Texture::unknown;
    const std::uint64_t now = obs_get_video_frame_time();
    const bool is_new = std::exchange(rendered_at_, now) != now;
    const bool has_new_frame = filtered_at_ == now;
    if (texture_ == Texture::unknown && has_new_frame) texture_ = Texture::filtered;
    switch (texture_) {
        case Texture::filtered:
            // When a media source seeks or restarts, it puts a frame in its texture that no filter has seen.
            if (!is_on_media()) return obs_source_skip_video_filter(context_);
            if (is_new && has_new_frame) readback_.hold();
            break;
        case Texture::last_filtered:
            readback_.hold();
            texture_ = Texture::bare;
            break;
        case Texture::bare:
            if (is_new) readback_.exchange(look_, seconds());
            break;
        case Texture::unknown: break;
    }
    readback_.draw();
}

}  // namespace gobo::plugin
