#include "cli/progress.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <csignal>
#include <optional>

#include "engine/io/hidden_file.h"

namespace ogive::cli {
namespace {

constexpr std::chrono::milliseconds kFirstDraw(300);
constexpr std::chrono::milliseconds kRedraw(100);
constexpr std::string_view kWipe = "\r\x1b[K";

std::atomic<bool> line_shown = false;

void show(std::string_view text) { std::ignore = write(STDERR_FILENO, text.data(), text.size()); }

void wipe() {
  if (line_shown.exchange(false)) show(kWipe);
}

void wipe_and_die(int signal) {
  wipe();
  delete_hidden_files();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

// How the system reports a failed read of a mapped file.
void report_lost_file(int /*signal*/) {
  end_with("ogive: a file was cut short, or its disk failed, while it was being read\n");
}

std::string duration_text(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", seconds);
  return seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60)
                        : fmt::format("{:.0f} h", seconds / 3600);
}

// Supposes that the gap goes on shrinking by the same factor a second as in the later half so far.
std::optional<double> seconds_left(const std::vector<Iteration>& trace) {
  const Iteration& earlier = trace[(trace.size() - 1) / 2];
  const Iteration& last = trace.back();
  const double rate = std::log(earlier.gap / last.gap) / (last.seconds - earlier.seconds);
  const double left = std::log(last.gap / last.target_gap) / rate;
  return rate > 0 && std::isfinite(left) ? std::optional(left) : std::nullopt;
}

// A line that wraps could not be wiped.
std::size_t usable_width() {
  winsize size = {};
  return (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80) - 1;
}

}  // namespace

Progress::Progress() {
  if (isatty(STDERR_FILENO) != 0) thread_ = std::thread([this] { draw_until_finished(); });
}

void Progress::begin(std::string activity, Index expected_fits) {
  const std::lock_guard lock(mutex_);
  activity_ = std::move(activity);
  trace_.clear();
  fits_ = 0;
  expected_fits_ = expected_fits;
  started_ = Clock::now();
}

std::function<bool(const Iteration&)> Progress::observer() {
  if (!thread_.joinable()) return {};
  return [this](const Iteration& iteration) {
    const std::lock_guard lock(mutex_);
    if (trace_.empty() || iteration.iteration <= trace_.back().iteration) {
      trace_.clear();
      ++fits_;
    }
    trace_.push_back(iteration);
    observed_ = Clock::now();
    return true;
  };
}

void Progress::finish() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    finished_ = true;
  }
  finishing_.notify_one();
  thread_.join();
  wipe();
}

void Progress::draw_until_finished() {
  std::unique_lock lock(mutex_);
  for (auto pause = kFirstDraw; !finishing_.wait_for(lock, pause, [&] { return finished_; });
       pause = kRedraw) {
    line_shown = true;
    show(std::string(kWipe) + line().substr(0, usable_width()));
  }
}

std::string Progress::line() const {
  const auto since = [](auto time) {
    return std::chrono::duration<double>(Clock::now() - time).count();
  };
  std::string text = fmt::format("{} for {}", activity_, duration_text(since(started_)));
  if (trace_.empty()) return text;
  const Index fits = std::min(fits_, expected_fits_);
  if (expected_fits_ > 1) text += fmt::format(", fit {} of {}", fits, expected_fits_);
  text += fmt::format(": iteration {}, gap {:.1e}", trace_.back().iteration, trace_.back().gap);
  std::optional<double> left;
  if (fits == expected_fits_) {
    left = seconds_left(trace_);
    if (left) *left -= since(observed_);
  } else if (fits > 1) {
    left = since(started_) * static_cast<double>(expected_fits_ - fits + 1) /
           static_cast<double>(fits - 1);
  }
  return left ? text + fmt::format(", about {} left", duration_text(std::max(*left, 1.0))) : text;
}

void end_with(std::string_view message) {
  static std::atomic<bool> said = false;
  delete_hidden_files();
  wipe();
  if (!said.exchange(true)) show(message);
  _exit(1);
}

void handle_signals(void (*handler)(int)) {
  if (handler == nullptr) handler = wipe_and_die;
  // Writes then fail with an error that can be told apart and reported.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGBUS, report_lost_file);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU}) {
    // A shell starts background jobs with Ctrl-C ignored, and nohup ignores a hang-up.
    if (std::signal(signal, signal == SIGQUIT ? wipe_and_die : handler) == SIG_IGN) {
      std::signal(signal, SIG_IGN);
    }
  }
}

}  // namespace ogive::cli
