#pragma once

#include <deque>
#include <optional>
#include <string>
#include <utility>

#include "decoder.hpp"
#include "filter_graph.hpp"

namespace gobo::media {

/// Turns stored pictures into upright, progressive, SDR frames with square pixels, all in the format
/// that suits the first. A picture that is such a frame already is neither copied nor filtered.
class Normalizer {
public:
    Normalizer(const Picture& first, AVCodecID codec, const SourceOptions& options);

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
        AVPixelFormat pixels = AV_PIX_FMT_NONE;
        ColorTags tags;
        Orientation orientation;
        bool interlaced = false;

        bool is_hdr() const;
        bool operator==(const Shape&) const = default;
    };

    /// A pts and a duration; nothing for a neighbour.
    using Span = std::optional<std::pair<Ticks, Ticks>>;

    void filter(Picture picture, Span span);
    Shape shape_of(const Picture& picture) const;
    std::string filters_for(const Shape& shape) const;
    void drain();
    void deliver(AvFrame pixels);

    bool mirror_;
    int threads_;
    FrameFormat format_;
    /// What the graph gives: the same, unless the scaling is left until after it.
    FrameFormat filtered_;
    std::string steps_;
    Shape shape_;
    std::optional<FilterGraph> graph_;
    /// Of each picture in the graph, which gives one frame for each.
    std::deque<Span> times_;
    std::deque<Frame> ready_;
    FramePool pool_;
};

}  // namespace gobo::media
