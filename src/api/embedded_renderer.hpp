#pragma once

#include <mutex>

#include "audio_analyzer.hpp"
#include "conformer.hpp"
#include "frame_clock.hpp"
#include "gl_host.hpp"
#include "merger.hpp"
#include "renderer.hpp"
#include "worker.hpp"

namespace gobo {

/// A Renderer inside someone else's program, with its host, clock, sound and controls. The C++ and C APIs
/// are both thin over it. Any thread may call it, one at a time.
class EmbeddedRenderer {
public:
    struct Options {
        int threads = 1;
        std::uint64_t seed = 0;
        std::function<void(const std::string&)> warn;
    };

    explicit EmbeddedRenderer(Options options);
    ~EmbeddedRenderer();

    /// Does only what has changed.
    void load(const ChainSpec& chain);
    /// Begins anew with this chain, with no memory of earlier frames.
    void restart(const ChainSpec& chain);
    void apply(const ChainEdit& change);
    /// Throws a UsageError until one is loaded.
    const ChainSpec& chain() const;

    /// It is copied.
    void set_input(const std::string& name, const Frame& picture);
    void set_mix(double mix);
    void set_pointer(Pointer pointer) { pointer_ = pointer; }
    void set_tempo(double bpm);
    /// `source` is as in a modulator: "cc:21".
    void set_control(std::string_view source, double value);
    /// Any thread may call this at any time.
    void add_audio(const float* samples, std::size_t frames, int channels, int sample_rate);

    FrameFormat output_format(const FrameFormat& input);
    /// The result may share the input's pixels.
    Frame render(Frame frame, double seconds);
    Frame convert(const Frame& frame, const FrameFormat& to) { return conform_(frame, to); }

private:
    struct PictureHost final : GlHost {
        explicit PictureHost(const Options& given) : options(given) {}

        Frame decode_picture(const Bytes& bytes, PictureUse use) override;
        void warn(const std::string& message) override;

        const Options& options;
    };

    /// Does the work on OpenGL's thread, if there is one.
    template <class Work>
    auto run(Work work) {
        return gl_thread_ ? gl_thread_->post(std::move(work)).get() : work();
    }
    void start_gl_thread_for(const ChainSpec& chain);
    Renderer& loaded() const;

    Options options_;
    std::vector<std::string> input_names_;
    std::optional<PictureHost> host_{std::in_place, options_};
    std::unique_ptr<Renderer> renderer_;
    std::shared_ptr<InputFrames> inputs_ = std::make_shared<InputFrames>();
    std::shared_ptr<ControlValues> controls_ = std::make_shared<ControlValues>();
    std::optional<Pointer> pointer_;
    double mix_ = 1;
    Merger merge_;
    Conformer conform_{*host_, Conformer::Fit::stretch};
    std::mutex audio_mutex_;
    LiveAudioAnalyzer audio_;
    FrameClock clock_{options_.seed};
    /// OpenGL has a thread to itself, so the caller's own context is never disturbed.
    std::optional<Worker> gl_thread_;
};

}  // namespace gobo
