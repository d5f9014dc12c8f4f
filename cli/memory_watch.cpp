#include "cli/memory_watch.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <system_error>
#include <thread>

#include "cli/progress.h"
#include "engine/runtime/memory_room.h"

namespace ogive::cli {
namespace {

// Many threads together fill memory no faster than this.
constexpr Index kBytesPerMicrosecond = 50'000;
// The system's own needs: page tables, and the pages of files that are in use.
constexpr Index kReservedParts = 25;

// What the whole machine could still give, swap included.
Index machine_room() {
  std::array<char, 2048> text = {};
  const int file = open("/proc/meminfo", O_RDONLY | O_CLOEXEC);
  if (file < 0) return INT64_MAX;
  std::ignore = read(file, text.data(), text.size() - 1);
  close(file);
  Index bytes = 0;
  for (const char* name : {"MemAvailable:", "SwapFree:"}) {
    const char* line = std::strstr(text.data(), name);
    if (line == nullptr) return INT64_MAX;
    bytes += std::strtoll(line + std::strlen(name), nullptr, 10) << 10;
  }
  return bytes;
}

void watch(Index capacity) {
  const Index reserve = capacity / kReservedParts;
  for (Index room = capacity / 4; room > 0;) {
    usleep(std::clamp<Index>(room / kBytesPerMicrosecond, 1000, 100'000));
    const Index own = memory_use().own;
    // Where others fill the machine, only a large process would be the one to be killed.
    const Index shared = own < capacity / 4 ? capacity / 4 - own + 1 : machine_room() - reserve / 4;
    room = std::min(capacity - reserve - own, shared);
  }
  end_with(
      "ogive: there is not enough memory for this data and model; use fewer columns, levels or "
      "classes, or --hash-bits, or a lower --memory\n");
}

}  // namespace

void watch_memory() {
  try {
    std::thread(watch, memory_capacity()).detach();
  } catch (const std::system_error&) {  // Under a limit so tight, allocations fail by themselves.
  }
}

}  // namespace ogive::cli
