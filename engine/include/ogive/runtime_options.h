// Where work runs.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

namespace ogive {

class Ranks;

enum class ExecutorKind : std::uint8_t {
  tbb,     ///< oneTBB, in a private arena.
  openmp,  ///< For a host program that already owns an OpenMP pool.
  serial,
};

/// Threads and executor never change a bit of any result.
struct RuntimeOptions {
  /// 0 means `default_threads()`.
  int threads = 0;
  ExecutorKind executor = ExecutorKind::tbb;
  /// Polled between shards, on the calling thread only. Returning true ends the work: a fit returns
  /// its best point with `Stop::cancelled`, and work with nothing to return throws `Cancelled`.
  std::function<bool()> should_stop = {};
  /// The other processes that hold rows of the same data, if any: see <ogive/ranks.h>.
  std::shared_ptr<Ranks> ranks = {};
};

/// The CPUs that this process may use, within its affinity mask and cgroup quota.
int default_threads();

}  // namespace ogive
