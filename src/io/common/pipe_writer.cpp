#include "pipe_writer.hpp"

#include <unistd.h>

#include <condition_variable>
#include <cstdio>
#include <mutex>

#include "clock.hpp"
#include "fail.hpp"

namespace gobo {
namespace {

constexpr std::chrono::seconds longest_stall{2};
/// Progress shows after each piece. This is what a pipe holds.
constexpr std::size_t piece_bytes = 1 << 16;

std::atomic<bool> waits_are_limited = false;

}  // namespace

struct PipeWriter::Shared {
    int write_all(int file) {
        for (std::size_t done = 0; done < bytes.size(); ++pieces) {
            const auto count = ::write(file, bytes.data() + done, std::min(bytes.size() - done, piece_bytes));
            if (count < 0 && errno != EINTR) return errno;
            if (count > 0) done += count;
        }
        return 0;
    }

    std::mutex mutex;
    std::condition_variable changed;
    /// The thread's while `busy`.
    std::string bytes;
    bool busy = false;
    bool closed = false;
    int error = 0;
    std::atomic<std::int64_t> pieces = 0;
};

PipeWriter::PipeWriter(std::string path) : shared_(std::make_shared<Shared>()) {
    std::thread(serve, shared_, std::move(path)).detach();
}

PipeWriter::~PipeWriter() {
    const std::scoped_lock lock(shared_->mutex);
    shared_->closed = true;
    shared_->changed.notify_all();
}

void PipeWriter::serve(const std::shared_ptr<Shared>& shared, const std::string& path) {
    std::FILE* file = path == "-" ? stdout : std::fopen(path.c_str(), "wb");
    int error = file == nullptr ? errno : 0;
    std::unique_lock lock(shared->mutex);
    while (shared->changed.wait(lock, [&] { return shared->busy || shared->closed; }), !shared->closed) {
        lock.unlock();
        if (error == 0) error = shared->write_all(fileno(file));
        lock.lock();
        if (shared->error == 0) shared->error = error;
        shared->busy = false;
        shared->changed.notify_all();
    }
    if (file != nullptr && path != "-") std::fclose(file);
}

std::error_code PipeWriter::write(std::string& bytes) {
    Shared& shared = *shared_;
    std::unique_lock lock(shared.mutex);
    if (shared.error == 0) {
        shared.bytes.swap(bytes);
        shared.busy = true;
        shared.changed.notify_all();
    }
    bytes.clear();
    std::int64_t pieces = shared.pieces;
    Clock::time_point moved = Clock::now();
    while (!shared.changed.wait_for(lock, poll_interval, [&] { return !shared.busy || shared.error != 0; })) {
        const std::int64_t now = shared.pieces;
        if (std::exchange(pieces, now) != now || !waits_are_limited) moved = Clock::now();
        if (Clock::now() - moved > longest_stall) shared.error = ETIMEDOUT;
    }
    return {shared.error, std::generic_category()};
}

void PipeWriter::check(std::error_code error, const std::string& name) {
    if (error == std::errc::timed_out)
        fail<Stalled>("{} was abandoned: its reader has taken nothing for {} s", name, longest_stall.count());
    if (error == std::errc::broken_pipe)
        fail("cannot write {}: the program reading it has closed the pipe", name);
    if (error) fail("cannot write {}: {}", name, error.message());
}

void PipeWriter::limit_waits() {
    waits_are_limited = true;
}

}  // namespace gobo
