#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "frame.hpp"
#include "gobo/error.hpp"

namespace gobo {

/// Compressed sound on its way from a media source to media sinks, which alone can see inside.
struct AudioTrack;
struct AudioPacket;

struct AudioChunk {
    std::shared_ptr<const AudioPacket> packet;
    /// To be added to the packet's times.
    Ticks shift{};
};

using Item = std::variant<Frame, AudioChunk>;

struct Chapter {
    std::string title;
    Ticks start{};
    Ticks end{};
};

/// What an input file has beside its frames and sound.
struct StreamMetadata {
    std::string title;
    std::vector<Chapter> chapters;
    std::optional<double> dpi;
    /// No output takes them.
    int subtitle_tracks = 0;
};

/// What a source yields or a sink is given. Frame and sound timestamps count from 0 at --start; the
/// first frame may come later than that, where the sound begins first.
struct StreamInfo {
    FrameFormat format;
    /// The nominal rate. Frames may come at any times that rise.
    Rate rate;
    /// Where time 0 lies in the input.
    Ticks offset{};
    /// How long it is expected to last, if that is known.
    std::optional<Ticks> duration;
    /// A single picture.
    bool still = false;
    /// For a sink: frames come in real time, and a file must play even if the run is killed.
    bool live = false;
    std::vector<std::shared_ptr<const AudioTrack>> audio;
    /// The sound may be cut within packets, stop, or change its format. Only decoding it can join that up.
    bool audio_is_spliced = false;
    StreamMetadata metadata;
};

/// A fault of this machine's, such as a missing driver, which connecting again cannot mend.
class EncoderUnavailable : public Error {
public:
    using Error::Error;
};

/// Takes one line for the user, from any thread, while the run goes on.
using Warn = std::function<void(const std::string&)>;

/// Set, from any thread or a signal handler, to end the input early. A source that is waiting for data
/// notices within a fraction of a second.
using StopFlag = std::atomic<bool>;

}  // namespace gobo
