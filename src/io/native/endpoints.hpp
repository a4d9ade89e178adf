#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "stream.hpp"

// What the names of inputs and outputs mean.

namespace gobo {

struct Endpoint {
    enum class Kind {
        file,
        standard,
        stream,
        blank,
        demo,
        camera,
        screen,
        null,
        term,
        window,
        vcam,
        /// PipeWire or Spout.
        shared,
        microphone,
        /// What the computer plays.
        system_audio
    };

    Kind kind = Kind::file;
    /// As it was given.
    std::string name;
    /// What follows a device's colon; for a file, its path or its URL.
    std::string detail;

    static Endpoint of_file(const std::string& path) { return {Kind::file, path, path}; }

    /// Whether it runs by the clock, and so makes the whole run do so.
    bool is_live() const;
    /// An input that has no end of its own.
    bool is_generated() const { return kind == Kind::blank || kind == Kind::demo; }
    bool uses_standard_output() const { return kind == Kind::standard || kind == Kind::term; }
};

/// A device's name is never read as a file's. With no name, the input is blank frames.
Endpoint parse_input(const std::optional<std::string>& name);
Endpoint parse_output(const std::string& name);
/// FILE, mic[:NAME] or system.
Endpoint parse_audio(const std::string& name);

/// Throws if two outputs would go to one place, or one would replace or feed the input.
void check_no_clash(const Endpoint& input, std::span<const Endpoint> outputs);

/// Throws if an output would replace this file, which the effects read.
void check_not_written(const std::string& read, std::span<const Endpoint> outputs);

/// Whether a sequence would ever write the other file, or a file of the other sequence.
bool runs_into(const std::filesystem::path& sequence, const std::filesystem::path& other);

}  // namespace gobo
