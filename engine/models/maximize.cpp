#include <fmt/core.h>
#include <ogive/maximize.h>

#include <algorithm>
#include <mutex>

#include "engine/objectives/shard_sum.h"
#include "engine/runtime/peers.h"
#include "engine/runtime/random.h"
#include "engine/solvers/minimize.h"
#include "kernels/vectors.h"

namespace ogive {
namespace {

Vector start_of(const MatrixView& start, const SolverOptions& options) {
  if (start.is_sparse() || std::min(start.rows, start.columns) != 1 || start.values == nullptr) {
    throw InputError("the start must be a dense vector with at least one entry");
  }
  Vector x(start.rows * start.columns);
  Random random(options.seed);
  for (Index at = 0; at < std::ssize(x); ++at) {
    x[at] = kernels::element(start, at / start.columns, at % start.columns);
    if (options.random_start) x[at] += 2 * random.uniform() - 1;
  }
  return x;
}

// Solvers minimise. Turning the sums round before and after keeps the work to the caller's call.
template <class Add>
double add_negative(Span gradient, const Add& add) {
  const auto turn = [&] {
    std::transform(gradient.begin(), gradient.end(), gradient.begin(), std::negate{});
  };
  turn();
  const double value = add();
  turn();
  return -value;
}

Maximum climb(const RowSum& objective, const MatrixView& start, const SolverOptions& options) {
  const bool has_rows = Peers(options.runtime).any(objective.rows > 0);
  if (objective.rows < 0 || (has_rows ? !objective.shard : !objective.extra)) {
    throw InputError("the objective needs a function, and a number of rows that is not negative");
  }
  Vector x = start_of(start, options);
  ShardSum sum{.parameters = std::ssize(x), .nanoseconds_per_row = objective.nanoseconds_per_row};
  sum.shard = [&](const Shard& shard, ConstSpan point, Span gradient) {
    return add_negative(gradient, [&] {
      const Index length = shard.rows.picks != nullptr ? 1 : shard.rows.count;
      double value = 0;
      for (Index position = 0; position < shard.rows.count; position += length) {
        value +=
            objective.shard(shard.rows[position], shard.rows[position] + length, point, gradient);
      }
      return value;
    });
  };
  std::mutex one_at_a_time;
  if (objective.extra) {
    sum.extra = [&](ConstSpan point, Span gradient) {
      Vector own(point.size());
      const std::lock_guard lock(one_at_a_time);
      const double value = objective.extra(point, own);
      kernels::add_scaled(-1, own.data(), gradient.data(), std::ssize(own));
      return -value;
    };
  }
  const Executor executor(options.runtime);
  const Dataset rows({MatrixView::row_major<double>(nullptr, objective.rows, 0)}, executor);
  Solution solution = minimize(*shard_sum_objective(rows, std::move(sum)), std::move(x), options);
  return {std::move(solution.x), -solution.summary.objective, std::move(solution.summary)};
}

}  // namespace

Maximum maximize(const Function& objective, const MatrixView& start, const SolverOptions& options) {
  return maximize(RowSum{.extra = objective}, start, options);
}

Maximum maximize(const RowSum& objective, const MatrixView& start, const SolverOptions& options) {
  return Peers(options.runtime).together([&] { return climb(objective, start, options); });
}

}  // namespace ogive
