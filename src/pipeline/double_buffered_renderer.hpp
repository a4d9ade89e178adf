#pragma once

#include <array>

#include "clock.hpp"
#include "conformer.hpp"
#include "fail.hpp"
#include "renderer.hpp"
#include "sink.hpp"
#include "worker.hpp"

namespace gobo {

using HostMaker = std::function<std::unique_ptr<Host>()>;

/// Two renderers, each with a thread and a GL context of its own, of which one is active. New values go
/// straight to that one. New effects are built on the other, and draw a frame there, before the two change
/// places: so no file, compile or first draw holds up the picture. Any thread may call these, and only
/// inspect() waits.
class DoubleBufferedRenderer {
public:
    struct Job {
        Frame input;
        FrameContext context;
        /// Those that will get the result, and the time at which they will.
        std::vector<std::weak_ptr<Sink>> sinks;
        Ticks pts{};
        /// Whether the input is scaled to the first sink's preferred_size().
        bool fit_to_sink = false;
        /// Whether pixels are wanted even if no sink reads them.
        bool for_preview = false;
        bool share_threads = false;
        bool reset_memory = false;
    };

    struct Result {
        Frame output;
        std::vector<EffectTime> times;
        Clock::duration took{};
    };

    /// Is told why a chain was refused. Or it is active, and has its first picture if it was built anew.
    using Loaded = std::function<void(const std::exception_ptr& error, std::optional<Frame> first)>;

    DoubleBufferedRenderer(HostMaker make_host, const RendererOptions& options)
        : make_host_(std::move(make_host)), options_(options) {}
    ~DoubleBufferedRenderer();

    /// One that is overtaken by a later call before its turn gets no answer, unless it fires an event.
    /// `rebuild` makes the effects again even if only values differ.
    void load(ChainSpec chain, bool rebuild, Loaded loaded);

    /// Not valid until a chain has been accepted.
    std::future<Result> render(Job job);

    /// Runs `work` on the active renderer, of which there must be one.
    void inspect(const std::function<void(const Renderer&)>& work);

private:
    struct Buffer {
        Result render(const Job& job);

        // The worker's own.
        std::unique_ptr<Host> host;
        std::optional<Conformer> scale;
        std::optional<Renderer> renderer;
        Worker worker;
    };

    void adjust(const ChainSpec& chain);
    std::optional<Frame> build(const ChainSpec& chain);

    HostMaker make_host_;
    RendererOptions options_;
    std::array<Buffer, 2> buffers_;

    std::mutex mutex_;
    Buffer* active_ = nullptr;
    std::optional<Job> last_job_;

    std::atomic<std::int64_t> newest_ = 0;
    std::atomic<bool> rebuild_ = false;
    // The loader's own.
    std::optional<ChainSpec> loaded_;
    Clock::time_point next_adjustment_;
    Worker loader_;
};

}  // namespace gobo
