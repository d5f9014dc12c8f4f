// One line on standard error that says what is under way. It shows on a terminal only.
#pragma once

#include <ogive/summary.h>

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

namespace ogive::cli {

/// A thread of its own redraws the line, so that it moves during a long read or iteration too.
/// Work that is over in a moment shows nothing.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { finish(); }

  /// `expected_fits` need only be rough.
  void begin(std::string activity, Index expected_fits = 1);
  /// For `SolverOptions::on_iteration`; empty where nothing is shown.
  std::function<bool(const Iteration&)> observer();
  /// Wipes the line, for good.
  void finish();

 private:
  using Clock = std::chrono::steady_clock;

  void draw_until_finished();
  [[nodiscard]] std::string line() const;

  std::mutex mutex_;
  std::condition_variable finishing_;
  bool finished_ = false;
  std::string activity_;
  Clock::time_point started_ = Clock::now();
  /// The latest fit's iterations, when the last of them ended, and the number of fits so far.
  std::vector<Iteration> trace_;
  Clock::time_point observed_;
  Index fits_ = 0;
  Index expected_fits_ = 1;
  std::thread thread_;
};

/// Ends the program with status 1, from any thread or signal handler, and leaves no litter.
[[noreturn]] void end_with(std::string_view message);

/// Ctrl-C and its like end the program at once, as by default, but first wipe the line and delete
/// unfinished files. A `handler` takes them instead, apart from SIGQUIT.
void handle_signals(void (*handler)(int) = nullptr);

}  // namespace ogive::cli
