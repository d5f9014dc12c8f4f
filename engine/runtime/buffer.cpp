#include "engine/runtime/buffer.h"

#include <sys/mman.h>

#include <cstdlib>

#include "engine/runtime/memory_limit.h"

namespace ogive {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;
// From two huge pages up, the faults saved outweigh the memory lost to rounding.
constexpr std::size_t kLargeBytes = 2 * kHugePage;

void* allocate_in_memory(std::size_t bytes) {
  constexpr std::size_t kCacheLine = 64;
  const bool huge = bytes >= kLargeBytes;
  void* memory = nullptr;
  if (posix_memalign(&memory, huge ? kHugePage : kCacheLine, bytes) != 0) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  if (huge) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return memory;
}

}  // namespace

void* allocate_aligned(std::size_t bytes) {
  void* limited = bytes >= kLargeBytes ? allocate_limited(bytes, allocate_in_memory) : nullptr;
  return limited != nullptr ? limited : allocate_in_memory(bytes);
}

void free_aligned(void* memory) noexcept {
  if (!free_limited(memory)) std::free(memory);
}

}  // namespace ogive
