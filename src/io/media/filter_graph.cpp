#include "filter_graph.hpp"

extern "C" {
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
}

#include "compat.hpp"
#include "fail.hpp"

namespace gobo::media {

FilterGraph::FilterGraph(const AVFrame& model, const std::string& filters, int threads)
    : graph_(allocated(avfilter_graph_alloc())) {
    capture_media_log();
    graph_->nb_threads = threads;
    const std::string text =
        fmt::format("buffer=video_size={}x{}:pix_fmt={}:time_base=1/25:pixel_aspect=1/1{},{},buffersink",
                    model.width, model.height, model.format, buffer_color_options(model), filters);
    int code = avfilter_graph_parse_ptr(graph_.get(), text.c_str(), nullptr, nullptr, nullptr);
    if (code >= 0) {
        source_ = graph_->filters[0];
        sink_ = graph_->filters[graph_->nb_filters - 1];
        code = avfilter_graph_config(graph_.get(), nullptr);
    }
    if (code < 0) fail("this FFmpeg cannot convert the picture: {}", logged_reason(code));
}

void FilterGraph::push(AvFrame frame) {
    if (frame) {
        frame->pts = pushed_++;
        frame->sample_aspect_ratio = {1, 1};
    }
    check(av_buffersrc_add_frame(source_, frame.get()), "convert a frame");
}

AvFrame FilterGraph::pull() {
    AvFrame frame = new_frame();
    const int code = av_buffersink_get_frame(sink_, frame.get());
    if (code == AVERROR(EAGAIN) || code == AVERROR_EOF) return nullptr;
    check(code, "convert a frame");
    return frame;
}

}  // namespace gobo::media
