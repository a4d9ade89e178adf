#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "effect.hpp"
#include "stream.hpp"

namespace gobo {

/// What a live sink knows of the people at its other end.
struct SinkStatus {
    struct KeyPress {
        /// A digit, or T.
        char key;
        std::chrono::steady_clock::time_point time;

        bool operator==(const KeyPress&) const = default;
    };

    /// Whether anyone takes the frames, if it can tell.
    std::optional<bool> reading;
    /// They have closed it for good.
    bool left = false;
    std::optional<Pointer> pointer;
    std::optional<KeyPress> last_key;

    bool operator==(const SinkStatus&) const = default;
};

/// The life of a sink: construction checks what it can without touching anything; then come open(),
/// write()s, finish() and commit(), never two at once. One that is destroyed before commit() leaves no
/// unfinished file, and the terminal as it found it.
class Sink {
public:
    virtual ~Sink() = default;

    /// Whether it shows characters. If every sink does, the chain's cells are made tall.
    virtual bool is_text() const { return false; }

    /// Whether it would turn RGB into 4:2:0. If every sink would, the chain may do so for them.
    virtual bool prefers_yuv() const { return false; }

    /// What it reads from a frame, given whether the chain can supply cells.
    virtual Needs needs(bool /*chain_has_cells*/) const { return {}; }

    /// How many frames it takes, if not all. It is given no more.
    virtual std::optional<std::int64_t> frame_limit() const { return std::nullopt; }

    /// The size, at this moment, to which a picture of size `own` should be scaled before the chain when
    /// this is the only sink. `cell` is the chain's cell size, if it has cells. Once open, any thread
    /// may call it.
    virtual Size preferred_size(Size own, std::optional<Size> /*cell*/) const { return own; }

    /// How many frames may wait for it in a live run. The default carries an encoder over a slow frame; a
    /// sink that people watch wants the newest alone.
    virtual int backlog() const { return 12; }

    virtual void open(const StreamInfo& info) = 0;

    /// Called in a live run, once open: after each write, and several times a second without one.
    virtual SinkStatus poll() { return {}; }

    /// For --explain, once open: the format written, and any conversion on the way.
    virtual std::string describe() const = 0;

    /// The frame is in memory. Its format is the one given to open(), but for a preferred_size().
    virtual void write(const Frame& frame) = 0;
    /// In a live run, for a sink that needs() a texture: called on the render thread, beside the other calls,
    /// with each frame that has one. write() then gets that frame too, perhaps without pixels.
    virtual void write_texture(const Frame& /*frame*/, gl::Context& /*context*/) {}
    virtual void write_audio(const AudioChunk& /*sound*/) {}

    /// Frames that it was given and chose not to show, to keep up with the clock.
    virtual std::int64_t dropped() const { return 0; }

    /// Writes out all that is pending.
    virtual void finish() {}

    /// Once finished, for a GIF or WebP: its bytes.
    virtual std::int64_t file_size() const { return 0; }

    /// Gives finished files their names. Offline, called only once every sink of the run has finished. If
    /// a file cannot have its name, it is kept under another, and this throws.
    virtual void commit() {}

    /// Called instead if the render was cut short or its input damaged. It replaces no file, and gives the
    /// name under which it has kept its own, if it has any.
    virtual std::string commit_partial() { return ""; }
};

}  // namespace gobo
