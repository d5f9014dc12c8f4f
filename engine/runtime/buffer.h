// Plain storage for numbers.
#pragma once

#include <ogive/matrix_view.h>

#include <cstddef>
#include <new>
#include <span>
#include <utility>
#include <vector>

namespace ogive {

using Vector = std::vector<double>;
using Span = std::span<double>;
using ConstSpan = std::span<const double>;

void* allocate_aligned(std::size_t bytes);
void free_aligned(void* memory) noexcept;

/// Aligns to a cache line, asks for huge pages where they pay, and leaves numbers uninitialised.
template <class T>
struct RawAllocator {
  using value_type = T;  // NOLINT(readability-identifier-naming)

  RawAllocator() = default;
  template <class Other>
  explicit RawAllocator(const RawAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_aligned(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t /*count*/) noexcept { free_aligned(memory); }
  template <class Element>
  void construct(Element* place) {
    ::new (static_cast<void*>(place)) Element;
  }
  bool operator==(const RawAllocator&) const = default;
};

/// For scratch space and large arrays: `Buffer<T>(n)` and `resize(n)` touch no memory.
template <class T>
using Buffer = std::vector<T, RawAllocator<T>>;

}  // namespace ogive
