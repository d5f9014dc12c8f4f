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

// The seconds of each task of each job that the library would have shared out.
std::vector<std::vector<double>> jobs;
bool in_job = false;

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
int Executor::threads() const { return options_.threads; }
void poll_cancellation() {}

void Executor::for_each(Index count, double nanoseconds,
                        const std::function<void(Index)>& task) const {
  const bool shared = !in_job && is_worth_sharing(count, nanoseconds);
  const bool outer = std::exchange(in_job, true);
  if (shared) jobs.emplace_back();
  for (Index index = 0; index < count; ++index) {
    const Clock::time_point start = Clock::now();
    task(index);
    if (shared) jobs.back().push_back(seconds_since(start));
  }
  in_job = outer;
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
  jobs.clear();
  const Clock::time_point start = Clock::now();
  fit_logistic(x, MatrixView::row_major(labels, rows, 1), {}, {.runtime = {.threads = cores}});
  seconds[0] = seconds[1] = seconds[2] = seconds_since(start);
  for (const std::vector<double>& tasks : jobs) {
    seconds[1] -= seconds_on(1, tasks);
    seconds[2] += seconds_on(cores, tasks) + kSecondsToFork - seconds_on(1, tasks);
  }
}

}  // namespace ogive
