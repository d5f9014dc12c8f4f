#include "engine/runtime/memory_limit.h"

#include <fcntl.h>
#include <ogive/runtime_options.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <map>
#include <mutex>
#include <set>
#include <system_error>
#include <thread>
#include <utility>

#include "engine/runtime/scratch_file.h"

namespace ogive {
namespace {

// Shares of the limit. Large buffers may take the first, which leaves room for the model and for
// small allocations. Mapped pages are given back from the second on, if they have reached the
// third.
constexpr double kBufferShare = 0.55;
constexpr double kTrimShare = 0.7;
constexpr double kMappedShare = 0.06;

Index page_bytes() { return sysconf(_SC_PAGESIZE); }

struct Ledger {
  std::mutex mutex;
  std::multiset<Index> limits;
  /// Where each begins, and its size.
  std::map<const char*, std::size_t, std::less<>> mappings;
  std::map<void*, std::size_t> buffers;
  Index mapped_bytes = 0;
  Index buffer_bytes = 0;
  /// The resident bytes of files after the last trim, such as the program's own.
  Index settled = 0;
  int statistics = -1;
  bool watched = false;
  /// Read without the lock, so that a process with no limit never takes it.
  std::atomic<bool> in_use = false;

  [[nodiscard]] Index share(double of_limit) const {
    return static_cast<Index>(of_limit * static_cast<double>(*limits.begin()));
  }
  [[nodiscard]] bool may_overflow() const {
    return !limits.empty() && mapped_bytes > share(kMappedShare);
  }
};

// Never destroyed, since the watching thread may outlive `main`.
Ledger& ledger() {
  static Ledger* const the = [] {
    const auto in_child = [] {
      Ledger& own = ledger();
      if (own.statistics >= 0) close(std::exchange(own.statistics, -1));
      own.watched = false;
      own.mutex.unlock();
    };
    pthread_atfork([] { ledger().mutex.lock(); }, [] { ledger().mutex.unlock(); }, in_child);
    return new Ledger;
  }();
  return *the;
}

// All resident bytes, and those of files. Both are 0 on a system that does not tell.
std::array<Index, 2> resident(Ledger& own) {
  if (own.statistics < 0) own.statistics = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  std::array<char, 128> text = {};
  if (pread(own.statistics, text.data(), text.size() - 1, 0) <= 0) return {};
  char* at = text.data();
  const auto next = [&] { return std::strtoll(at, &at, 10) * page_bytes(); };
  next();
  return {next(), next()};
}

// Returns the resident bytes of files.
Index trim(Ledger& own) {
  const auto [all, files] = resident(own);
  if (all < own.share(kTrimShare) || files < own.settled + own.share(kMappedShare)) return files;
  for (const auto& [start, size] : own.mappings) {
    madvise(const_cast<char*>(start), size, MADV_DONTNEED);
  }
  // Other threads went on mapping meanwhile, so the least ever seen is the best measure.
  const Index left = resident(own)[1];
  own.settled = own.settled == 0 ? left : std::min(own.settled, left);
  return files;
}

void watch() {
  // In microseconds. A thread reads about 10 MB in the first; the second is for an idle process.
  constexpr int kBusyPause = 1000;
  constexpr int kIdlePause = 20'000;
  constexpr int kRoundsToIdle = 5000;
  Ledger& own = ledger();
  for (Index last = 0, unchanged = 0;;) {
    usleep(unchanged < kRoundsToIdle ? kBusyPause : kIdlePause);
    const std::lock_guard lock(own.mutex);
    own.watched = own.may_overflow();
    if (!own.watched) return;
    const Index files = trim(own);
    unchanged = std::exchange(last, files) == files ? unchanged + 1 : 0;
  }
}

void start_watching(Ledger& own) {
  if (own.watched || !own.may_overflow()) return;
  try {
    std::thread(watch).detach();
    own.watched = true;
  } catch (const std::system_error&) {  // `trim_memory` still trims, and tries this again.
  }
}

void* enter_mapping(int descriptor, std::size_t size, int access) {
  void* start = mmap(nullptr, size, access, MAP_SHARED, descriptor, 0);
  if (start == MAP_FAILED) return nullptr;
#ifdef MADV_HUGEPAGE
  // Where the file system has large pages, mapping them again on each pass costs next to nothing.
  madvise(start, size, MADV_HUGEPAGE);
#endif
  Ledger& own = ledger();
  const std::lock_guard lock(own.mutex);
  own.mappings.emplace(static_cast<char*>(start), size);
  own.mapped_bytes += static_cast<Index>(size);
  start_watching(own);
  return start;
}

bool leave_mapping(void* start) noexcept {
  Ledger& own = ledger();
  std::unique_lock lock(own.mutex);
  const auto entry = own.mappings.extract(static_cast<char*>(start));
  if (!entry) return false;
  own.mapped_bytes -= static_cast<Index>(entry.mapped());
  lock.unlock();
  munmap(start, entry.mapped());
  return true;
}

void* enter_scratch(std::size_t size) {
  const int descriptor = open_scratch_file(size);
  void* start = enter_mapping(descriptor, size, PROT_READ | PROT_WRITE);
  close(descriptor);
  if (start == nullptr) throw std::bad_alloc();
  return start;
}

}  // namespace

std::shared_ptr<const void> limit_memory(Index bytes) {
  Ledger& own = ledger();
  std::unique_lock lock(own.mutex);
  const auto entry = own.limits.insert(bytes);
  own.in_use = true;
  start_watching(own);
  lock.unlock();
  return {&own, [entry](Ledger* the) {
            const std::lock_guard again(the->mutex);
            the->limits.erase(entry);
          }};
}

Index memory_limit() {
  Ledger& own = ledger();
  const std::lock_guard lock(own.mutex);
  return own.limits.empty() ? INT64_MAX : *own.limits.begin();
}

Mapping map_file(int descriptor, std::size_t size) {
  void* start = enter_mapping(descriptor, size, PROT_READ);
  if (start == nullptr) return {};
  return {{static_cast<const char*>(start), size}, {start, leave_mapping}};
}

std::shared_ptr<char> map_scratch(std::size_t size) {
  return {static_cast<char*>(enter_scratch(size)), leave_mapping};
}

void* allocate_limited(std::size_t bytes, void* (*allocate)(std::size_t)) {
  Ledger& own = ledger();
  if (!own.in_use) return nullptr;
  std::unique_lock lock(own.mutex);
  if (own.limits.empty()) return nullptr;
  if (own.buffer_bytes + static_cast<Index>(bytes) > own.share(kBufferShare)) {
    lock.unlock();
    return enter_scratch(bytes);
  }
  void* memory = allocate(bytes);
  own.buffers.emplace(memory, bytes);
  own.buffer_bytes += static_cast<Index>(bytes);
  return memory;
}

bool free_limited(void* memory) noexcept {
  // Every large buffer begins on a page, and few others do.
  constexpr std::uintptr_t kLeastPage = 4096;
  Ledger& own = ledger();
  if (reinterpret_cast<std::uintptr_t>(memory) % kLeastPage != 0 || !own.in_use) return false;
  if (leave_mapping(memory)) return true;
  const std::lock_guard lock(own.mutex);
  if (const auto entry = own.buffers.extract(memory)) {
    own.buffer_bytes -= static_cast<Index>(entry.mapped());
  }
  return false;
}

Index mapped_run_bytes(const void* address) {
  // Long enough that a kernel's start costs nothing, and a disk reads at full speed.
  constexpr Index kShortestRun = 1 << 20;
  constexpr Index kLongestRun = 32 << 20;
  Ledger& own = ledger();
  if (!own.in_use) return 0;
  const std::lock_guard lock(own.mutex);
  const auto* place = static_cast<const char*>(address);
  auto entry = own.mappings.upper_bound(place);
  if (own.limits.empty() || entry == own.mappings.begin()) return 0;
  --entry;
  if (!std::less<>()(place, entry->first + entry->second)) return 0;
  return std::clamp(own.share(kMappedShare) / default_threads(), kShortestRun, kLongestRun);
}

void read_ahead(const void* address, Index bytes) {
  // Linux cuts one request down to the device's largest.
  constexpr Index kStep = 1 << 20;
  const auto page_at = [&](Index offset) {
    char* place = const_cast<char*>(static_cast<const char*>(address)) + offset;
    return place - reinterpret_cast<std::uintptr_t>(place) % page_bytes();
  };
  unsigned char held = 0;
  if (bytes < kStep || mincore(page_at(bytes - 1), 1, &held) != 0 || (held & 1U) != 0) return;
  for (Index offset = 0; offset < bytes; offset += kStep) {
    madvise(page_at(offset), std::min(kStep, bytes - offset), MADV_WILLNEED);
  }
}

void trim_memory() {
  Ledger& own = ledger();
  if (!own.in_use) return;
  const std::lock_guard lock(own.mutex);
  if (!own.may_overflow()) return;
  trim(own);
  start_watching(own);
}

}  // namespace ogive
