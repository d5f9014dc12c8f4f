#include "engine/runtime/executor.h"

#include <fmt/core.h>
#include <ogive/errors.h>
#include <ogive/ranks.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#include "engine/runtime/sharing.h"

namespace ogive {
namespace {

constexpr int kMostThreads = 4096;

// Neither oneTBB nor libgomp survives a fork, even when it was the host that started them.
std::atomic<bool> in_forked_child = false;
[[maybe_unused]] const int kForkHandler =
    pthread_atfork(nullptr, nullptr, [] { in_forked_child = true; });

class TaskQueue;
// The outermost job that this thread is working on.
thread_local TaskQueue* current_job = nullptr;

// Hands out task numbers in order and keeps the error of the lowest one.
class TaskQueue {
 public:
  TaskQueue(Index count, const std::function<void(Index)>& task,
            const std::function<bool()>& should_stop, const Executor& pool)
      : count_(count), task_(task), should_stop_(should_stop), pool_(pool) {}

  /// Where a job has fewer tasks than threads, each task may share its own work among the rest.
  [[nodiscard]] int threads_per_task(const Executor& pool, int threads) const {
    return &pool == &pool_ && outermost_ && count_ < threads ? threads / static_cast<int>(count_)
                                                             : 1;
  }

  void drain() noexcept {
    const bool nested = current_job != nullptr;
    if (!nested) current_job = this;
    for (Index index = next_++; index < count_; index = next_++) {
      try {
        current_job->poll();
        task_(index);
      } catch (...) {
        next_ = count_;
        const std::lock_guard lock(mutex_);
        if (!error_ || index < error_index_) {
          error_ = std::current_exception();
          error_index_ = index;
        }
      }
    }
    if (!nested) current_job = nullptr;
  }

  void poll() {
    if (should_stop_ && std::this_thread::get_id() == caller_ && should_stop_()) cancelled_ = true;
    if (cancelled_) throw Cancelled();
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  Index count_;
  const std::function<void(Index)>& task_;
  const std::function<bool()>& should_stop_;
  const Executor& pool_;
  bool outermost_ = current_job == nullptr;
  std::thread::id caller_ = std::this_thread::get_id();
  std::atomic<Index> next_ = 0;
  std::atomic<bool> cancelled_ = false;
  std::mutex mutex_;
  std::exception_ptr error_;
  Index error_index_ = 0;
};

int all_threads(const RuntimeOptions& options) {
  return options.threads > 0 ? options.threads : default_threads();
}

}  // namespace

void poll_cancellation() {
  if (current_job != nullptr) current_job->poll();
}

struct Executor::Arena : tbb::task_arena {
  using task_arena::task_arena;
};

Executor::Executor(RuntimeOptions options) : options_(std::move(options)) {
  if (options_.threads < 0 || options_.threads > kMostThreads) {
    throw OptionError(
        fmt::format("threads must be from 0 to {}, not {}", kMostThreads, options_.threads));
  }
  if (options_.ranks && options_.ranks->size() > 1) {
    RuntimeOptions own = options_;
    own.ranks = nullptr;
    alone_ = std::make_unique<Executor>(std::move(own));
    options_.should_stop = nullptr;
  }
}

Executor::~Executor() = default;

int Executor::threads() const {
  if (options_.executor == ExecutorKind::serial || in_forked_child) return 1;
  const int all = all_threads(options_);
  return current_job != nullptr ? current_job->threads_per_task(alone(), all) : all;
}

void Executor::for_each(Index count, double nanoseconds,
                        const std::function<void(Index)>& task) const {
  TaskQueue queue(count, task, options_.should_stop, alone());
  const int workers = is_worth_sharing(count, nanoseconds)
                          ? static_cast<int>(std::min<Index>(count, threads()))
                          : 1;
  if (workers == 1) {
    queue.drain();
  } else {
    alone().run_on_workers(workers, [&] { queue.drain(); });
  }
  queue.rethrow();
}

void Executor::run_on_workers(int workers, const std::function<void()>& work) const {
  if (options_.executor == ExecutorKind::openmp) {
#pragma omp parallel num_threads(workers)
    work();
    return;
  }
  // oneTBB prints a warning when an arena asks for more threads than the machine has.
  const int available = std::min(all_threads(options_), tbb::info::default_concurrency());
  if (!arena_) arena_ = std::make_unique<Arena>(available);
  const auto share = [&] {
    tbb::task_group group;
    for (int worker = 1; worker < std::min(workers, available); ++worker) group.run(std::ref(work));
    work();
    group.wait();
  };
  // A task that waits for its own pieces must not start another task meanwhile.
  try {
    arena_->execute([&] { tbb::this_task_arena::isolate(share); });
  } catch (const std::runtime_error& error) {
    // The work keeps its own errors, so oneTBB could not start a thread. This is what std::thread
    // throws for that.
    throw std::system_error(std::make_error_code(std::errc::resource_unavailable_try_again),
                            error.what());
  }
}

}  // namespace ogive
