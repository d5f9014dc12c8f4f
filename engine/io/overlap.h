// Lets a batch be written out while the next one is parsed. Writing mostly waits for the system.
#pragma once

#include <ogive/runtime_options.h>

#include <functional>
#include <future>
#include <utility>

#include "engine/runtime/executor.h"

namespace ogive {

/// Runs tasks in order, one at a time. What they use must outlive this.
class Overlap {
 public:
  explicit Overlap(const RuntimeOptions& runtime)
      : executor_({.threads = runtime.threads, .executor = runtime.executor}) {}

  /// For the tasks alone to use.
  [[nodiscard]] const Executor& executor() const { return executor_; }

  /// Throws what the task before did.
  void start(std::function<void()> task) {
    finish();
    const bool alone = executor_.threads() == 1;
    running_ = std::async(alone ? std::launch::deferred : std::launch::async, std::move(task));
    if (alone) finish();
  }

  void finish() {
    if (running_.valid()) running_.get();
  }

 private:
  Executor executor_;
  std::future<void> running_;
};

}  // namespace ogive
