// Sends even the shortest job to other threads, so that small tests can show a race.
#pragma once

#include <ogive/matrix_view.h>

namespace ogive {

constexpr bool is_worth_sharing(Index tasks, double /*nanoseconds*/) { return tasks > 1; }

}  // namespace ogive
