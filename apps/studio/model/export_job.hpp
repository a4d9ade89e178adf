#pragma once

#include <future>

#include "chain_spec.hpp"
#include "command_line.hpp"
#include "endpoints.hpp"
#include "source.hpp"

namespace gobo::studio {

/// Renders a whole file in the background, as gobo run does. If it is destroyed unfinished, it is cancelled.
class ExportJob {
public:
    struct Request {
        Endpoint input;
        std::map<std::string, Endpoint> second_inputs;
        SourceOptions source;
        ChainSpec chain;
        std::string path;
        bool overwrite = false;
        /// A file, in the place of the input's own sound.
        std::optional<Endpoint> audio;
        double bpm = ControlValues::default_bpm;
        Warn warn;
        /// Told, on another thread, the fault or "". It is not called after cancel().
        std::function<void(const std::string& fault)> ended;
    };

    explicit ExportJob(Request request);
    ~ExportJob() { cancel(); }

    /// Leaves no file, and whatever had the name as it was.
    void cancel();
    bool is_over() const;

    const std::string& path() const { return request_.path; }
    std::int64_t frames() const { return frames_; }
    /// From 0 to 1, if the input's length is known.
    std::optional<double> share() const { return share_ < 0 ? std::nullopt : std::optional<double>(share_); }

private:
    void run();

    Request request_;
    std::atomic<bool> cancelled_ = false;
    StopFlag stop_ = false;
    std::atomic<std::int64_t> frames_ = 0;
    std::atomic<double> share_ = -1;
    std::future<void> task_;
};

}  // namespace gobo::studio
