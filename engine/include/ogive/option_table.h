// Each option's name and meaning, declared once. The command line, C and Python derive from it.
#pragma once

#include <ogive/solver_options.h>

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

namespace ogive {

/// The names of an enumeration's values, in order.
constexpr auto names_of(Solver /*unused*/) {
  return std::to_array<std::string_view>({"auto", "gradient", "stochastic", "momentum", "cg",
                                          "newton", "irls", "newton-cg", "lbfgs", "coordinate"});
}
constexpr auto names_of(Momentum /*unused*/) {
  return std::to_array<std::string_view>({"nesterov", "heavy-ball"});
}
constexpr auto names_of(Schedule /*unused*/) {
  return std::to_array<std::string_view>(
      {"variance-reduced", "constant", "inverse-sqrt", "inverse"});
}
constexpr auto names_of(ExecutorKind /*unused*/) {
  return std::to_array<std::string_view>({"tbb", "openmp", "serial"});
}
constexpr auto names_of(Stop /*unused*/) {
  return std::to_array<std::string_view>({"converged", "iteration-limit", "time-limit", "cancelled",
                                          "no-finite-optimum", "diverged", "small-change",
                                          "stalled"});
}

template <class Enum>
constexpr std::string_view name_of(Enum value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

/// The position of `name` in `names`. Throws an `OptionError` that names `option` and the choices.
std::size_t find_name(std::string_view option, std::string_view name,
                      std::span<const std::string_view> names);

template <class Enum>
Enum from_name(std::string_view option, std::string_view name) {
  return static_cast<Enum>(find_name(option, name, names_of(Enum{})));
}

/// Calls `visit(name, help, field)` for each option that is a number, a flag or an enumeration.
template <class Visit>
void for_each_option(RuntimeOptions& options, const Visit& visit) {
  visit("threads", "Threads to use; 0 means all that this process may use", options.threads);
  visit("executor", "Thread runtime", options.executor);
}

template <class Visit>
void for_each_option(SolverOptions& options, const Visit& visit) {
  visit("solver", "Optimisation method", options.solver);
  visit("tol", "Stop at this gap to the optimal objective, relative to it", options.tolerance);
  visit("max-iter", "Most iterations; the default depends on the solver", options.max_iterations);
  visit("time-limit", "Most seconds to spend in the solver", options.time_limit);
  visit("step", "Fixed step in the data's units, for gradient, momentum and stochastic",
        options.step);
  visit("min-change", "With a fixed step, stop when no weight moves by more than this",
        options.min_change);
  visit("random-start", "Start from seeded random weights", options.random_start);
  visit("seed", "Seed for random starts, mini-batches and folds", options.seed);
  visit("momentum", "Form of the momentum solver", options.momentum);
  visit("schedule", "Form of the stochastic solver", options.schedule);
  visit("average", "With a step schedule, average the iterates", options.average);
  visit("batch-size", "Rows in a mini-batch of the stochastic solver", options.batch_size);
  for_each_option(options.runtime, visit);
}

}  // namespace ogive
