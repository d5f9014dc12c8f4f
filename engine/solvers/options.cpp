// The checks on `SolverOptions`, and the lookup of names.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ogive/errors.h>
#include <ogive/option_table.h>

#include <algorithm>
#include <cmath>

namespace ogive {
namespace {

template <class Number>
void require_positive(std::string_view name, const std::optional<Number>& value) {
  if (value && !(*value > 0 && std::isfinite(static_cast<double>(*value)))) {
    throw OptionError(fmt::format("{} must be a positive number, not {}", name, *value));
  }
}

template <class Enum>
void require_known(std::string_view name, Enum value) {
  if (static_cast<std::size_t>(value) >= names_of(value).size()) {
    throw OptionError(fmt::format("{} has no value {}", name, static_cast<int>(value)));
  }
}

}  // namespace

std::size_t find_name(std::string_view option, std::string_view name,
                      std::span<const std::string_view> names) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) {
    throw OptionError(
        fmt::format("{} must be one of {}, not \"{}\"", option, fmt::join(names, ", "), name));
  }
  return found - names.begin();
}

void SolverOptions::validate() const {
  require_known("solver", solver);
  require_known("momentum", momentum);
  require_known("schedule", schedule);
  require_positive("tol", tolerance);
  require_positive("time-limit", time_limit);
  require_positive("step", step);
  require_positive("min-change", min_change);
  require_positive("batch-size", batch_size);
  if (max_iterations && *max_iterations < 0) {
    throw OptionError(fmt::format("max-iter must not be negative, as {} is", *max_iterations));
  }
  if (min_change && !step) throw OptionError("min-change needs a fixed step; give step too");
  if (momentum != Momentum::nesterov && solver != Solver::momentum) {
    throw OptionError("momentum applies only to the solver momentum");
  }
  if ((batch_size || schedule != Schedule::variance_reduced) && solver != Solver::stochastic) {
    throw OptionError(fmt::format("{} applies only to the solver stochastic",
                                  batch_size ? "batch-size" : "schedule"));
  }
}

}  // namespace ogive
