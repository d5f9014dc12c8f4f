// Runs independent tasks on oneTBB, on OpenMP or on the calling thread.
#pragma once

#include <ogive/matrix_view.h>
#include <ogive/runtime_options.h>

#include <functional>
#include <memory>

namespace ogive {

/// One for each fit, prediction or read; used from one thread. It starts no thread until a job
/// is large enough, and none at all in a forked child.
class Executor {
 public:
  explicit Executor(RuntimeOptions options = {});
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  ~Executor();

  /// Calls `task(0)` to `task(count - 1)`, starting them in order. `nanoseconds` is a rough cost of
  /// all of them on one core. If tasks throw, the rest are skipped and the error of the lowest
  /// index is rethrown. Throws `Cancelled` when `should_stop` says so. A task may call `for_each`
  /// again, which then runs on its own thread.
  void for_each(Index count, double nanoseconds, const std::function<void(Index)>& task) const;

  [[nodiscard]] int threads() const;
  /// Null unless there are other ranks. Ranks must stop together, so `for_each` then does not poll
  /// `should_stop`; a `Dataset` still does.
  [[nodiscard]] Ranks* ranks() const { return alone_ ? options_.ranks.get() : nullptr; }
  /// The same threads, for work that concerns no other rank.
  [[nodiscard]] const Executor& alone() const { return alone_ ? *alone_ : *this; }

 private:
  struct Arena;
  void run_on_workers(int workers, const std::function<void()>& work) const;

  RuntimeOptions options_;
  mutable std::unique_ptr<Arena> arena_;
  std::unique_ptr<Executor> alone_;
};

/// For a task that may run long: throws `Cancelled` if its job is to stop.
void poll_cancellation();

}  // namespace ogive
