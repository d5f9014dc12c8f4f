// When a job goes to other threads.
#pragma once

#include <ogive/matrix_view.h>

namespace ogive {

/// Waking a worker takes tens of microseconds, so a shorter job is done sooner alone.
constexpr bool is_worth_sharing(Index tasks, double nanoseconds) {
  return tasks > 1 && nanoseconds >= 60e3;
}

}  // namespace ogive
