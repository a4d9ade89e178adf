#include "allocations.hpp"

#include <cstdlib>
#include <new>

namespace {
thread_local long count = 0;
}

long gobo::test::allocations() {
    return count;
}

// The sanitizer's own operators would not match these, and it can count by itself.
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define GOBO_COUNTS_BY_HOOK
#endif
#endif

#ifdef GOBO_COUNTS_BY_HOOK
extern "C" void __sanitizer_malloc_hook(const volatile void* /*memory*/, std::size_t /*size*/) {
    ++count;
}
#else
void* operator new(std::size_t size) {
    ++count;
    if (void* memory = std::malloc(size + 1)) return memory;
    throw std::bad_alloc();
}

void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}
#endif
