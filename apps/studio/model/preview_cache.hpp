#pragma once

#include <map>

#include "double_buffered_renderer.hpp"
#include "task_queue.hpp"
#include "worker.hpp"

namespace gobo::studio {

/// Single pictures through chains that are not on air, made in the background as they are asked for.
class PreviewCache {
public:
    struct Request {
        ChainSpec chain;
        /// Tells this picture from others, without their pixels being compared.
        std::int64_t picture_number = 0;
        /// The picture is scaled to fit this, unless it does.
        Size room;

        bool operator==(const Request&) const = default;
    };

    struct Preview {
        /// Counts the previews that have been made. At 0 there is none yet.
        std::int64_t serial = 0;
        /// In RGB, if there is no fault.
        std::optional<Frame> frame;
        std::string fault;
    };

    PreviewCache(TaskQueue& tasks, HostMaker make_host) : tasks_(tasks), make_host_(std::move(make_host)) {}
    ~PreviewCache();

    /// The latest under this key. If that is not what `request` asks for, and no other is being made, it is
    /// begun: so only what is still asked for is ever made. `picture` is called on another thread.
    const Preview& get(const std::string& key, const Request& request, std::function<Frame()> picture);

private:
    struct Entry {
        std::optional<Request> request;
        Preview preview;
    };

    Frame make(const Request& request, const Frame& picture);

    TaskQueue& tasks_;
    HostMaker make_host_;
    std::map<std::string, Entry> entries_;
    std::int64_t made_ = 0;
    bool busy_ = false;
    /// The worker's own.
    std::unique_ptr<Host> host_;
    Worker worker_;
};

}  // namespace gobo::studio
