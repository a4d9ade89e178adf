#pragma once

#include <optional>

#include "gobo/gobo.h"
#include "raw_format.hpp"

namespace gobo::c_api {

/// A gobo_image that has been checked, and the ways between it and a Frame.
class CallerImage {
public:
    /// These throw a UsageError, in which `name` says which image it is.
    CallerImage(const gobo_image* image, const char* name);
    static FrameFormat format_of(const gobo_image* image, const char* name);

    /// That of the frames which read() gives and write() takes.
    const FrameFormat& format() const { return format_; }

    /// The frame is the caller's own memory where that has a Frame's layout, and otherwise a copy.
    Frame read(FramePool& pool) const;
    void write(const Frame& frame) const;

private:
    FrameFormat format_;
    /// Nothing where it is a Frame's own.
    std::optional<Packing> packing_;
    std::array<Plane, 4> planes_{};
};

}  // namespace gobo::c_api
