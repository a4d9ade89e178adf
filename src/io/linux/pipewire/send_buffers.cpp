#include "send_buffers.hpp"

#include <atomic>

namespace gobo::pipewire {
namespace {

/// In memory that the readers share. A daemon that does not count them refuses no buffer either.
std::atomic_ref<std::uint32_t> holders_of(const pw_buffer* buffer) {
    static std::uint32_t uncounted = 0;
    auto* busy = static_cast<spa_meta_busy*>(
        spa_buffer_find_meta_data(buffer->buffer, SPA_META_Busy, sizeof(spa_meta_busy)));
    return std::atomic_ref(busy != nullptr ? busy->count : uncounted);
}

}  // namespace

pw_buffer* SendBuffers::dequeue(pw_stream* stream) const {
    // Each call tries one buffer, and puts it last if it is held.
    for (std::size_t tries = 0; tries < order_.size(); ++tries) {
        if (pw_buffer* buffer = pw_stream_dequeue_buffer(stream)) return buffer;
    }
    return nullptr;
}

pw_buffer* SendBuffers::far_end() const {
    if (order_.empty()) return nullptr;
    // Only slow readers hold the oldest. With more holders, a quick one is still reading.
    const std::uint32_t slow = holders_of(order_.front());
    for (std::size_t i = order_.size() - 1; i > order_.size() / 2; --i) {
        if (order_[i] != last_ && holders_of(order_[i]) <= slow) return order_[i];
    }
    return nullptr;
}

pw_buffer* SendBuffers::take(pw_stream* stream) {
    pw_buffer* buffer = dequeue(stream);
    pw_buffer* reused = buffer == nullptr ? far_end() : nullptr;
    if (reused != nullptr) {
        const std::uint32_t holders = holders_of(reused).exchange(0);
        buffer = dequeue(stream);
        holders_of(reused) += holders;
    }
    if (buffer != nullptr && buffer != reused) {
        remove(buffer);
        add(buffer);
    }
    last_ = buffer;
    return buffer;
}

}  // namespace gobo::pipewire
