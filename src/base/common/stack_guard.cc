#include "base/common/stack_guard.h"

#include <pthread.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "base/common/error.h"

namespace bennu {
namespace {

// The low end of a stack, which is reserved for the calls made between two checks and for throwing
// the error.
struct StackReserve {
  std::uintptr_t lowest = 0;
  std::size_t bytes = 0;
};

StackReserve reserveOfThisThread() {
  constexpr std::size_t maxBytes = std::size_t{256} << 10;
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
  void* lowest = nullptr;
  std::size_t bytes = 0;
  pthread_attr_getstack(&attributes, &lowest, &bytes);
  pthread_attr_destroy(&attributes);
  return {std::bit_cast<std::uintptr_t>(lowest), std::min(bytes / 4, maxBytes)};
}

}  // namespace

void checkStackDepth() {
  thread_local const StackReserve reserve = reserveOfThisThread();
  const auto here = std::bit_cast<std::uintptr_t>(__builtin_frame_address(0));
  if (here >= reserve.lowest && here - reserve.lowest < reserve.bytes)
    fail(ErrorCode::LimitExceeded, "The statement is nested too deep for this thread's stack.");
}

}  // namespace bennu
