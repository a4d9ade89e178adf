#pragma once

#include <pipewire/pipewire.h>

#include <vector>

namespace gobo::pipewire {

/// The buffers of an output stream, which all its readers share. A slow reader soon has every one of them in
/// its queue, and PipeWire then gives none out. So one from the far end of that queue is filled again: the
/// slow reader misses a frame, and the others get it.
class SendBuffers {
public:
    void add(pw_buffer* buffer);
    void remove(pw_buffer* buffer);

    /// Dequeues one to be filled. Null if each is being read.
    pw_buffer* take(pw_stream* stream);

private:
    pw_buffer* dequeue(pw_stream* stream) const;
    pw_buffer* far_end() const;

    /// As a slow reader will come to them.
    std::vector<pw_buffer*> order_;
    /// As they were last sent.
    std::vector<pw_buffer*> sent_;
};

}  // namespace gobo::pipewire
