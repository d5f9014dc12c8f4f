// ThreadSanitizer cannot see the synchronisation inside a packaged oneTBB. This stand-in runs each
// task on a thread of its own, so no report has to be suppressed.
#pragma once

#include <thread>
#include <vector>

namespace tbb {

class task_group {
 public:
  template <class Task>
  void run(Task task) {
    threads_.emplace_back(task);
  }
  void wait() { threads_.clear(); }

 private:
  std::vector<std::jthread> threads_;
};

}  // namespace tbb
