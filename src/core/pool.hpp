#pragma once

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace gobo {

/// Lends objects that are costly to make. A loan may end on any thread, and may outlive the pool.
template <class T>
class Pool {
public:
    /// An idle object as it was left, or else a new one built from `args`.
    template <class... Args>
    std::shared_ptr<T> lend(Args&&... args) {
        std::unique_ptr<T> item = free_->take();
        if (!item) item = std::make_unique<T>(std::forward<Args>(args)...);
        return {item.release(), [home = std::weak_ptr(free_)](T* returned) {
                    std::unique_ptr<T> owned(returned);
                    if (const auto list = home.lock()) list->put(std::move(owned));
                }};
    }

    /// Forgets every object, lent or idle: for when later ones must be built differently.
    void clear() { free_ = std::make_shared<FreeList>(); }

private:
    class FreeList {
    public:
        /// The latest one back is the likeliest to be in cache.
        std::unique_ptr<T> take() {
            const std::scoped_lock lock(mutex_);
            if (idle_.empty()) return nullptr;
            std::unique_ptr<T> item = std::move(idle_.back());
            idle_.pop_back();
            return item;
        }

        void put(std::unique_ptr<T> item) {
            const std::scoped_lock lock(mutex_);
            idle_.push_back(std::move(item));
        }

    private:
        std::mutex mutex_;
        std::vector<std::unique_ptr<T>> idle_;
    };

    std::shared_ptr<FreeList> free_ = std::make_shared<FreeList>();
};

}  // namespace gobo
