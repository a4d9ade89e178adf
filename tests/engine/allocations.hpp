#pragma once

namespace gobo::test {

/// How often this thread has called operator new.
long allocations();

}  // namespace gobo::test
