#pragma once

#include <deque>
#include <optional>
#include <string>
#include <utility>

#include "conformer.hpp"
#include "filter_graph.hpp"
#include "picture.hpp"
#include "source.hpp"
#include "srgb_converter.hpp"
#include "thread_pool.hpp"

namespace gobo::media {

/// Turns stored pictures into upright, progressive, SDR frames with square pixels and sRGB's primaries, all
/// in the format that suits the first. One of another shape gets bars. A picture that is such a frame already
/// is neither copied nor filtered.
class Normalizer {
public:
    /// With `alpha`, the frames have it even if the first picture has none.
    Normalizer(const Picture& first, const SourceOptions& options, bool alpha = false);

    const FrameFormat& format() const { return format_; }

    /// What is done to the first picture, for people: ", deinterlaced, rotated".
    const std::string& steps() const { return steps_; }

    void push(Picture picture);

    /// Whether a frame depends on the pictures before and after its own.
    bool reads_neighbours() const { return shape_.interlaced; }
    /// Such a picture, which gives no frame itself.
    void push_neighbour(Picture picture);

    void flush();
    std::optional<Frame> pull();

private:
    /// All that decides how a picture is filtered.
    struct Shape {
        Size size;
        /// With square pixels, and turned.
        Size upright;
        AVPixelFormat pixels = AV_PIX_FMT_NONE;
        ColorTags tags;
        Orientation orientation;
        bool interlaced = false;
        bool opaque = false;
        Bytes profile;

        bool is_hdr() const;
        bool operator==(const Shape&) const = default;
    };

    /// The steps for pictures of one shape. In order: the graph, the colours, the late scaling and the bars.
    struct Plan {
        /// What the graph gives. With `is_deep`, it has 16 bits a sample.
        FrameFormat filtered;
        bool is_deep = false;
        std::optional<SrgbConverter> colors;
        /// Of the picture between its bars. Hard edges, alpha and plain video are scaled after the graph.
        Size size;
        /// For plain video.
        Conversion scale;
    };

    /// A pts and a duration; nothing for a neighbour.
    using Span = std::optional<std::pair<Ticks, Ticks>>;

    void filter(Picture picture, Span span);
    Shape shape_of(const Picture& picture) const;
    Plan plan_for(const Shape& shape) const;
    std::string filters_for(const Shape& shape) const;
    Frame in_srgb(const Frame& frame);
    void drain();
    void deliver(AvFrame pixels);

    bool mirror_;
    bool nearest_;
    int threads_;
    FrameFormat format_;
    Size first_upright_;
    std::string steps_;
    Shape shape_;
    Plan plan_;
    std::optional<FilterGraph> graph_;
    /// Of each picture in the graph, which gives one frame for each.
    std::deque<Span> times_;
    std::deque<Frame> ready_;
    FramePool pool_;
    FramePool color_pool_;
    std::optional<ThreadPool> color_threads_;
    Conformer scale_;
    Conformer box_;
};

}  // namespace gobo::media
