// How an optimum is found. No option here changes which optimum that is.
#pragma once

#include <ogive/runtime_options.h>
#include <ogive/summary.h>

#include <cstdint>
#include <functional>
#include <optional>

namespace ogive {

class Journal;

enum class Solver : std::uint8_t {
  automatic,
  gradient,
  stochastic,
  momentum,
  conjugate_gradient,
  newton,
  irls,
  newton_cg,
  lbfgs,
  coordinate,
};

enum class Momentum : std::uint8_t { nesterov, heavy_ball };

/// How `stochastic` controls its noise: by variance reduction, or with a step that follows a
/// schedule over the epochs t = 1, 2, ...
enum class Schedule : std::uint8_t { variance_reduced, constant, inverse_sqrt, inverse };

/// `for_each_option` in <ogive/option_table.h> describes each field.
struct SolverOptions {
  Solver solver = Solver::automatic;
  std::optional<double> tolerance = {};
  std::optional<Index> max_iterations = {};
  std::optional<double> time_limit = {};
  std::optional<double> step = {};
  std::optional<double> min_change = {};
  bool random_start = false;
  Index seed = 0;
  Momentum momentum = Momentum::nesterov;
  Schedule schedule = Schedule::variance_reduced;
  bool average = true;
  std::optional<Index> batch_size = {};
  /// Called on the calling thread after each iteration. Returning false cancels the fit.
  std::function<bool(const Iteration&)> on_iteration = {};
  RuntimeOptions runtime = {};
  /// Set by `train`, for `TrainOptions::checkpoint`.
  Journal* journal = nullptr;

  /// Throws `OptionError`, naming the option.
  void validate() const;
};

}  // namespace ogive
