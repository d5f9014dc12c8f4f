// Times each task of a default logistic fit on one core, to tell what more cores could do with it.
// This executor takes the place of the library's when linking. `race.spans` calls `measure_spans`.
#include <ogive/fit.h>

#include <algorithm>
#include <chrono>
#include <queue>
#include <utility>

#include "engine/runtime/executor.h"
#include "engine/runtime/sharing.h"

namespace ogive {
namespace {

using Clock = std::chrono::steady_clock;

// Starting a job on other threads and waiting for them.
constexpr double kSecondsToFork = 5e-6;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// The seconds spent in shared jobs, and those that more cores would have saved.
double shared_seconds = 0;
double saved_seconds = 0;
// The threads that the running task has, or 0 outside a job.
Index task_threads = 0;
bool in_shared_job = false;

// Tasks start in order, each on the first core that is free.
double seconds_on(Index cores, const std::vector<double>& tasks) {
  std::priority_queue<double, std::vector<double>, std::greater<>> free_at({},
                                                                           std::vector(cores, 0.0));
  double end = 0;
  for (const double task : tasks) {
    const double done = free_at.top() + task;
    free_at.pop();
    free_at.push(done);
    end = std::max(end, done);
  }
  return end;
}

}  // namespace

struct Executor::Arena {};

Executor::Executor(RuntimeOptions options) : options_(std::move(options)) {}
Executor::~Executor() = default;
int Executor::threads() const {
  return task_threads > 0 ? static_cast<int>(task_threads) : options_.threads;
}
void poll_cancellation() {}

void Executor::for_each(Index count, double nanoseconds,
                        const std::function<void(Index)>& task) const {
  const Index cores = threads();
  const bool shared = is_worth_sharing(count, nanoseconds);
  const Index outer_threads =
      std::exchange(task_threads, std::max<Index>(cores / std::max<Index>(count, 1), 1));
  const bool nested = std::exchange(in_shared_job, in_shared_job || shared);
  const Clock::time_point start = Clock::now();
  std::vector<double> tasks;
  for (Index index = 0; index < count; ++index) {
    const double before = seconds_since(start) - saved_seconds;
    task(index);
    tasks.push_back(seconds_since(start) - saved_seconds - before);
  }
  if (shared && !nested) shared_seconds += seconds_since(start);
  if (shared && cores > 1)
    saved_seconds += seconds_on(1, tasks) - seconds_on(cores, tasks) - kSecondsToFork;
  task_threads = outer_threads;
  in_shared_job = nested;
}

/// Rows are contiguous, or CSR. Writes the seconds in all, those outside shared jobs, and those
/// that `cores` cores would take if memory kept up with them.
extern "C" void measure_spans(Index rows, Index columns, bool floats, const void* values,
                              const std::int32_t* indices, const std::int32_t* starts,
                              const double* labels, int cores, double* seconds) {
  const auto view = [&](const auto* typed) {
    return starts != nullptr ? MatrixView::sparse(typed, indices, starts, rows, columns)
                             : MatrixView::row_major(typed, rows, columns);
  };
  const MatrixView x =
      floats ? view(static_cast<const float*>(values)) : view(static_cast<const double*>(values));
  shared_seconds = saved_seconds = 0;
  const Clock::time_point start = Clock::now();
  fit_logistic(x, MatrixView::row_major(labels, rows, 1), {}, {.runtime = {.threads = cores}});
  seconds[0] = seconds_since(start);
  seconds[1] = seconds[0] - shared_seconds;
  seconds[2] = seconds[0] - saved_seconds;
}

}  // namespace ogive
