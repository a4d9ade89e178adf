#pragma once

#include <string>

#include "av.hpp"

namespace gobo::media {

/// A libavfilter graph with one picture input and one output.
class FilterGraph {
public:
    /// Takes frames of the size and format of `model`.
    FilterGraph(const AVFrame& model, const std::string& filters, int threads);

    /// A null frame ends the input.
    void push(AvFrame frame);

    /// Null until more is pushed.
    AvFrame pull();

private:
    Owner<AVFilterGraph, avfilter_graph_free> graph_;
    AVFilterContext* source_ = nullptr;
    AVFilterContext* sink_ = nullptr;
    std::int64_t pushed_ = 0;
};

}  // namespace gobo::media
