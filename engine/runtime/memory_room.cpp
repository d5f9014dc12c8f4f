#include "engine/runtime/memory_room.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "engine/runtime/cpu_quota.h"
#include "engine/runtime/memory_limit.h"

namespace ogive {
namespace {

// A smaller need is not worth three system calls.
constexpr double kLeastCheckedBytes = 16e6;

Index resource_limit(int resource) {
  rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(resource, &limit);
  return static_cast<Index>(std::min<rlim_t>(limit.rlim_cur, INT64_MAX));
}

std::string size_text(double bytes) {
  return bytes < 1e9 ? fmt::format("{:.0f} MB", bytes / 1e6)
                     : fmt::format("{:.1f} GB", bytes / 1e9);
}

}  // namespace

const char* message_of(const std::bad_alloc& error) {
  return dynamic_cast<const OutOfMemory*>(&error) != nullptr
             ? error.what()
             : "there is not enough memory for this data and model";
}

Index memory_capacity() {
  static const Index bytes = [] {
    const Index machine = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    return std::min(machine, cgroup_memory_limit().value_or(machine));
  }();
  return std::min(bytes, resource_limit(RLIMIT_RSS));
}

Index default_memory() { return memory_capacity() / 5 * 4; }

MemoryUse memory_use() noexcept {
  std::array<char, 128> text = {};
  const int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  std::ignore = read(file, text.data(), text.size() - 1);
  close(file);
  char* at = text.data();
  const auto next = [&] { return std::strtoll(at, &at, 10) * sysconf(_SC_PAGESIZE); };
  const Index addresses = next();
  const Index resident = next();
  return {addresses, resident - next()};
}

void require_memory(double bytes, std::string_view what, std::string_view advice) {
  if (bytes < kLeastCheckedBytes) return;
  const MemoryUse use = memory_use();
  const auto room = static_cast<double>(
      std::min(memory_capacity() - use.own, resource_limit(RLIMIT_AS) - use.addresses));
  if (bytes <= room) return;
  throw OutOfMemory(
      fmt::format("there is not enough memory: {} needs {}, and there is room for {}; {}", what,
                  size_text(bytes), size_text(std::max(room, 0.0)), advice));
}

}  // namespace ogive
