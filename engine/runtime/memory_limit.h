// Keeps the process within a memory limit, with no help from the code that uses the memory.
//
// While a limit is alive, a large `Buffer` that would not fit is a mapping of a temporary file
// instead. Pages of such mappings, and of mapped input, are given back to the system whenever the
// resident set nears the limit. That loses nothing: they come back from the file when touched.
#pragma once

#include <ogive/matrix_view.h>

#include <cstddef>
#include <memory>
#include <string_view>

namespace ogive {

/// Most of the machine's memory, or of what its control groups allow the process.
Index default_memory();

/// Applies to the whole process until the result is destroyed. Of several, the tightest holds.
std::shared_ptr<const void> limit_memory(Index bytes);

/// The tightest limit, or else the largest `Index`.
Index memory_limit();

/// The bytes last as long as the owner.
struct Mapping {
  std::string_view bytes = {};
  std::shared_ptr<const void> owner = {};
};

/// Maps the first `size` bytes of an open file for reading. The owner is null if the system
/// refuses.
Mapping map_file(int descriptor, std::size_t size);

/// Writable memory in a temporary file that has no name, so that not even a kill leaves it behind.
/// Throws `FileError` if there is no room for it.
std::shared_ptr<char> map_scratch(std::size_t size);

/// For `allocate_aligned` and `free_aligned`. With no limit, these return null and false.
void* allocate_limited(std::size_t bytes, void* (*allocate)(std::size_t));
bool free_limited(void* memory) noexcept;

/// If `address` is in a mapping, the bytes that one thread may go through between calls of
/// `trim_memory`; otherwise, or with no limit, 0.
Index mapped_run_bytes(const void* address);

/// Has the system start to fetch these bytes of a mapping, unless it holds them already.
void read_ahead(const void* address, Index bytes);

/// Gives mapped pages back if they are too many. A thread does so each millisecond, but work that
/// touches pages faster than it can read them must not wait for that.
void trim_memory();

}  // namespace ogive
