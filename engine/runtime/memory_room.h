// How much more memory the process can take. Linux grants an allocation that it cannot back, and
// kills the process once it is used, so a large need is checked here first.
#pragma once

#include <ogive/matrix_view.h>

#include <new>
#include <stdexcept>
#include <string>
#include <string_view>

namespace ogive {

/// A failed allocation that says what was wanted.
class OutOfMemory : public std::bad_alloc {
 public:
  // NOLINTNEXTLINE(bugprone-throw-keyword-missing)
  explicit OutOfMemory(const std::string& message) : message_(message) {}
  [[nodiscard]] const char* what() const noexcept override { return message_.what(); }

 private:
  std::runtime_error message_;  // Unlike a string, it is copied without throwing.
};

/// For users, also where the allocator itself refused.
const char* message_of(const std::bad_alloc& error);

/// The least of the machine's memory, its control groups' limits and `ulimit -m`.
Index memory_capacity();

/// In bytes. All are 0 on a system that does not tell.
struct MemoryUse {
  Index addresses = 0;
  /// Resident, and not in a file that could take it back.
  Index own = 0;
};
MemoryUse memory_use() noexcept;

/// Throws `OutOfMemory`: "... `what` needs 40 GB, and there is room for 12 GB; `advice`".
void require_memory(double bytes, std::string_view what, std::string_view advice);

}  // namespace ogive
