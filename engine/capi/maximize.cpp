#include <ogive/errors.h>
#include <ogive/maximize.h>

#include <algorithm>

#include "engine/capi/handles.h"

using namespace ogive;
using namespace ogive::capi;

namespace {

RowSum sum_of(const OgiveObjective& objective) {
  if ((objective.rows > 0) != (objective.shard != nullptr)) {
    throw BadArgument("the objective needs both shard and rows, or neither");
  }
  RowSum sum{.rows = objective.rows, .nanoseconds_per_row = objective.nanoseconds_per_row};
  if (objective.shard != nullptr) {
    sum.shard = [objective](Index first, Index end, auto point, auto gradient) {
      return objective.shard(first, end, point.data(), gradient.data(), objective.user);
    };
  }
  if (objective.function != nullptr) {
    sum.extra = [objective](auto point, auto gradient) {
      return objective.function(point.data(), gradient.data(), objective.user);
    };
  }
  return sum;
}

}  // namespace

OgiveStatus ogive_maximize(const OgiveObjective* objective, const OgiveOptions* options,
                           double* point, OgiveSummary* summary) {
  return guarded([&] {
    const RowSum sum = sum_of(required(objective, "objective"));
    const TrainOptions& how = training_options(options);
    if (how.model != ModelOptions() || how.tuning.any() || how.warm_start) {
      throw OptionError("only the solver's options apply to an objective of the caller's own");
    }
    const auto start = MatrixView::row_major(&required(point, "point"), objective->parameters, 1);
    Maximum found = maximize(sum, start, how.solver);
    std::ranges::copy(found.point, point);
    thread_local Summary last;
    last = std::move(found.summary);
    if (summary != nullptr) *summary = view_of(last);
    return status_of(last);
  });
}
