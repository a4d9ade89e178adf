#pragma once

#include <list>

#include "clock.hpp"
#include "conformer.hpp"
#include "crossfade.hpp"
#include "fail.hpp"
#include "renderer.hpp"
#include "sink.hpp"
#include "worker.hpp"

namespace gobo {

using HostMaker = std::function<std::unique_ptr<Host>()>;

/// Two renderers, each with a thread and a GL context of its own, of which one is active. New values go
/// straight to that one. New effects are built on the other, and draw a frame there, before the two change
/// places: so no file, compile or first draw holds up the picture. Any thread may call these, and only
/// inspect() waits. During a fade both render, and the new one mixes the two results.
///
/// A renderer whose effect hangs is abandoned when the next change needs it: its drawing is cancelled,
/// nothing that it has drawn is used, and a new one takes its place.
class DoubleBufferedRenderer {
public:
    /// A render counts as hung once it has taken this long, and four times as long as the one before.
    static constexpr std::chrono::seconds hung_after{2};
    /// A chain that is loaded on air is refused if its first frame takes longer.
    static constexpr std::chrono::seconds longest_first_frame{10};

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
        /// Whether its result goes into a fade, and to no sink.
        bool is_outgoing = false;
    };

    struct Result {
        Frame output;
        std::vector<EffectTime> times;
        Clock::duration took{};
        /// The number of the load that it shows.
        std::int64_t load = 0;
        bool is_fading = false;
    };

    /// Is told why a chain was refused. Or it is active, and has its first picture if it was built anew.
    using Loaded = std::function<void(const std::exception_ptr& error, std::optional<Frame> first)>;

    DoubleBufferedRenderer(HostMaker make_host, const RendererOptions& options)
        : make_host_(std::move(make_host)), options_(options) {}
    ~DoubleBufferedRenderer();

    /// One that is overtaken by a later call before its turn gets no answer, unless it fires an event.
    /// So does one that is slow to build, when other effects are asked for. `number` must rise from 1.
    /// `rebuild` makes the effects again even if only values differ, and so does a `fade`, in seconds.
    void load(std::int64_t number, ChainSpec chain, bool rebuild, double fade, Loaded loaded);

    /// Has the latest load refused as Superseded, if it is still being built.
    void cancel_load() { cancelled_ = newest_.load(); }

    /// Not valid until a chain has been accepted.
    std::future<Result> render(Job job);

    /// Runs `work` on the active renderer, of which there must be one.
    void inspect(const std::function<void(const Renderer&)>& work);

private:
    struct Buffer {
        explicit Buffer(std::unique_ptr<Host> made) : host(std::move(made)) {}
        ~Buffer();

        /// `outgoing` is the same job's result from the chain that this one fades from, if that has been
        /// given it.
        Result render(const Job& job, const std::shared_future<Result>& outgoing = {});
        Frame faded(const Frame& output, const std::shared_future<Result>& outgoing);
        /// Zero unless it is rendering.
        Clock::duration busy_for() const;
        bool is_hung() const;
        void abandon();

        std::atomic<Clock::time_point> busy_since = Clock::time_point::max();
        std::atomic<Clock::duration> last_took{};
        std::atomic<bool> abandoned = false;
        std::atomic<bool> is_fading = false;
        /// Its fade has yet to take a picture from the chain before it.
        std::atomic<bool> awaits_outgoing = false;
        /// Ready once the worker has done with the last chain.
        std::future<void> cleared;

        // The worker's own.
        std::unique_ptr<Host> host;
        std::optional<Conformer> scale;
        std::optional<Renderer> renderer;
        std::optional<Crossfade> fade;
        std::int64_t load = 0;
        Worker worker;
    };

    /// Throws if a build is to be given up.
    using Check = std::function<void()>;

    void apply(std::int64_t number, const ChainSpec& chain, const Check& check, const Loaded& loaded);
    bool adjust(std::int64_t number, const ChainSpec& chain);
    std::optional<Frame> build(std::int64_t number, const ChainSpec& chain, const Check& check,
                               double fade = 0);
    std::optional<Frame> prepare(Buffer& buffer, const ChainSpec& chain);
    /// The picture that it last gave stays for the rest of the fade.
    void release_outgoing();
    void tidy_up();

    HostMaker make_host_;
    RendererOptions options_;

    std::mutex mutex_;
    /// Only the loader changes it.
    std::unique_ptr<Buffer> active_;
    /// The idle one, while the active one fades from it.
    Buffer* outgoing_ = nullptr;
    std::optional<Job> last_job_;
    ChainSpec requested_;

    /// The numbers of the latest load, of the latest that has asked for other effects, and of one that is
    /// cancelled.
    std::atomic<std::int64_t> newest_ = 0;
    std::atomic<std::int64_t> newest_effects_ = 0;
    std::atomic<std::int64_t> cancelled_ = 0;
    std::atomic<bool> rebuild_ = false;
    std::atomic<double> fade_ = 0;
    std::atomic<bool> has_hung_ = false;
    std::atomic<bool> closing_ = false;

    // The loader's own.
    std::unique_ptr<Buffer> idle_;
    std::list<std::unique_ptr<Buffer>> abandoned_;
    std::optional<ChainSpec> loaded_;
    std::int64_t loaded_number_ = 0;
    Clock::time_point next_adjustment_;
    Worker loader_;
};

}  // namespace gobo
