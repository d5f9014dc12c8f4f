// Running the engine while other Python threads run, and while Ctrl-C still works.
#pragma once

#include <nanobind/nanobind.h>
#include <ogive/errors.h>
#include <ogive/runtime_options.h>

#include <chrono>
#include <exception>

namespace ogive::python {

namespace nb = nanobind;

/// Runs Python's signal handlers now and then, and keeps what one raises.
class Signals {
 public:
  bool raised() {
    const Clock::time_point now = Clock::now();
    if (due_ == Clock::time_point{}) due_ = now + kInterval;
    if (error_ || now < due_) return error_ != nullptr;
    const nb::gil_scoped_acquire locked;
    if (PyErr_CheckSignals() != 0) error_ = std::make_exception_ptr(nb::python_error());
    due_ = Clock::now() + kInterval;
    return error_ != nullptr;
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  using Clock = std::chrono::steady_clock;
  // Taking the GIL from a busy thread can cost 5 ms, which this keeps to a twentieth of the time.
  static constexpr std::chrono::milliseconds kInterval{100};

  Clock::time_point due_;
  std::exception_ptr error_;
};

/// `work` must use `runtime`, and touch no Python object.
template <class Work>
auto unlocked(RuntimeOptions& runtime, const Work& work) {
  Signals signals;
  runtime.should_stop = [&signals] { return signals.raised(); };
  struct Forget {
    RuntimeOptions& runtime;
    ~Forget() { runtime.should_stop = nullptr; }
  } const forget{runtime};
  try {
    const nb::gil_scoped_release released;
    if constexpr (std::is_void_v<decltype(work())>) {
      work();
      signals.rethrow();
    } else {
      auto result = work();
      signals.rethrow();
      return result;
    }
  } catch (const Cancelled&) {
    signals.rethrow();
    throw;
  }
}

}  // namespace ogive::python
