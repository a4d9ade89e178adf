#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <span>

#include "descriptor.hpp"
#include "fail.hpp"

namespace gobo {

/// Owns a shared mapping of a file or a device.
class Mapping {
public:
    Mapping(int fd, std::size_t size, off_t offset = 0) {
        void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, offset);
        if (start == MAP_FAILED) fail("cannot map a buffer of {} bytes: {}", size, errno_text());
        bytes_ = {static_cast<std::uint8_t*>(start), size};
    }
    ~Mapping() {
        if (!bytes_.empty()) munmap(bytes_.data(), bytes_.size());
    }
    Mapping(Mapping&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}

    std::span<std::uint8_t> bytes() const { return bytes_; }

private:
    std::span<std::uint8_t> bytes_;
};

}  // namespace gobo
