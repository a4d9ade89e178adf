#include "send_buffers.hpp"

#include <algorithm>
#include <atomic>
#include <span>

namespace gobo::pipewire {
namespace {

/// In memory that the readers share. A daemon that does not count them refuses no buffer either.
std::atomic_ref<std::uint32_t> holders_of(const pw_buffer* buffer) {
    static std::uint32_t uncounted = 0;
    auto* busy = static_cast<spa_meta_busy*>(
        spa_buffer_find_meta_data(buffer->buffer, SPA_META_Busy, sizeof(spa_meta_busy)));
    return std::atomic_ref(busy != nullptr ? busy->count : uncounted);
}

void move_last(std::vector<pw_buffer*>& buffers, pw_buffer* buffer) {
    std::erase(buffers, buffer);
    buffers.push_back(buffer);
}

}  // namespace

void SendBuffers::add(pw_buffer* buffer) {
    order_.push_back(buffer);
    sent_.push_back(buffer);
}

void SendBuffers::remove(pw_buffer* buffer) {
    std::erase(order_, buffer);
    std::erase(sent_, buffer);
}

pw_buffer* SendBuffers::dequeue(pw_stream* stream) const {
    // Each call tries one buffer, and puts it last if it is held.
    for (std::size_t tries = 0; tries < order_.size(); ++tries) {
        if (pw_buffer* buffer = pw_stream_dequeue_buffer(stream)) return buffer;
    }
    return nullptr;
}

/// The one that was sent longest ago, since a quick reader misses a buffer that comes again before it has
/// given it back. The counts cannot tell who holds it: those of a reader that was killed stay for good.
pw_buffer* SendBuffers::far_end() const {
    const auto far_half = std::span(order_).subspan(order_.size() / 2);
    const auto sent_at = [&](pw_buffer* buffer) { return std::ranges::find(sent_, buffer); };
    return far_half.empty() ? nullptr : std::ranges::min(far_half, {}, sent_at);
}

pw_buffer* SendBuffers::take(pw_stream* stream) {
    pw_buffer* buffer = dequeue(stream);
    pw_buffer* reused = buffer == nullptr ? far_end() : nullptr;
    if (reused != nullptr) {
        const std::uint32_t holders = holders_of(reused).exchange(0);
        buffer = dequeue(stream);
        holders_of(reused) += holders;
    }
    if (buffer != nullptr && buffer != reused) move_last(order_, buffer);
    if (buffer != nullptr) move_last(sent_, buffer);
    return buffer;
}

}  // namespace gobo::pipewire
