// Ogive's solvers, for an objective of the caller's own.
#pragma once

#include <ogive/matrix_view.h>
#include <ogive/solver_options.h>
#include <ogive/summary.h>

#include <functional>
#include <span>
#include <vector>

namespace ogive {

/// Returns the value at `point` and writes its gradient. Outside its domain it may return NaN or
/// minus infinity, and the solver steps back. Called on the calling thread only.
using Function = std::function<double(std::span<const double> point, std::span<double> gradient)>;

/// A sum over rows, which Ogive splits into shards and adds up in parallel, reproducibly.
struct RowSum {
  Index rows = 0;
  /// Returns the sum over rows `first` to `end - 1`, and adds their gradient to `gradient`.
  /// Called from several threads at once.
  std::function<double(Index first, Index end, std::span<const double> point,
                       std::span<double> gradient)>
      shard = {};
  /// An optional term beside the rows, such as a log-prior. Called from one thread at a time.
  Function extra = {};
  /// A rough cost of one row, which sets the size of shards. 0 guesses it from the parameters.
  double nanoseconds_per_row = 0;
};

struct Maximum {
  std::vector<double> point;
  double value = 0;
  /// As in every summary, its objective is the value minimised: the negative of `value`.
  Summary summary;
};

/// Climbs from `start` to a local maximum. Second derivatives, where a solver needs them, come
/// from differences of the gradient. `stochastic` needs a `RowSum`; `irls` needs a regression.
Maximum maximize(const Function& objective, const MatrixView& start,
                 const SolverOptions& options = {});
Maximum maximize(const RowSum& objective, const MatrixView& start,
                 const SolverOptions& options = {});

}  // namespace ogive
