#include "engine/models/fit_options.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>
#include <cmath>

#include "engine/models/prediction.h"

namespace ogive {
namespace {

void require_count(std::string_view name, Index count, Index expected, std::string_view each) {
  if (count == 0 || count == expected) return;
  throw OptionError(fmt::format("{} has {} entries, but needs one for each of the {} {}", name,
                                count, expected, each));
}

template <class Rule>
void require_each(std::string_view name, std::span<const double> values, std::string_view rule,
                  const Rule& holds) {
  const auto broken = std::find_if_not(values.begin(), values.end(), holds);
  if (broken != values.end())
    throw OptionError(fmt::format("{} must be {}, not {}", name, rule, *broken));
}

void validate_classes(const FitOptions& options, Index classes) {
  if (classes == 0 && (!options.class_weights.empty() || options.balance_classes ||
                       options.fractional_labels || options.reference_class)) {
    throw OptionError(
        "class weights, fractional labels and a reference class apply to logistic regression only");
  }
  require_count("class_weights", std::ssize(options.class_weights), classes, "classes");
  require_each("a class weight", options.class_weights, "positive and finite",
               [](double weight) { return weight > 0 && std::isfinite(weight); });
  if (options.balance_classes && !options.class_weights.empty()) {
    throw OptionError("give class_weights or balance_classes, not both");
  }
  if (options.reference_class &&
      (*options.reference_class < 0 || *options.reference_class >= classes)) {
    throw OptionError(fmt::format("reference_class must be from 0 to {}, not {}", classes - 1,
                                  *options.reference_class));
  }
}

}  // namespace

bool is_bounded(const FitOptions& options) {
  const auto finite = [](double bound) { return std::isfinite(bound); };
  return std::ranges::any_of(options.lower_bounds, finite) ||
         std::ranges::any_of(options.upper_bounds, finite);
}

void validate(const FitOptions& options, Index columns, Index classes, Index outputs) {
  validate_classes(options, classes);
  require_count("strengths", std::ssize(options.strengths), columns, "columns");
  require_count("indicator_columns", std::ssize(options.indicator_columns), columns, "columns");
  require_count("lower_bounds", std::ssize(options.lower_bounds), columns, "columns");
  require_count("upper_bounds", std::ssize(options.upper_bounds), columns, "columns");
  const auto is_strength = [](double value) { return value >= 0 && std::isfinite(value); };
  require_each("a strength", options.strengths, "finite and not negative", is_strength);
  require_each("intercept_strength", {&options.intercept_strength, 1}, "finite and not negative",
               is_strength);
  require_each("a lower bound", options.lower_bounds, "below infinity",
               [](double bound) { return bound < HUGE_VAL; });
  require_each("an upper bound", options.upper_bounds, "above minus infinity",
               [](double bound) { return bound > -HUGE_VAL; });
  for (std::size_t at = 0; at < std::min(options.lower_bounds.size(), options.upper_bounds.size());
       ++at) {
    if (options.lower_bounds[at] <= options.upper_bounds[at]) continue;
    throw OptionError(
        fmt::format("the lower bound {} of column {} (counted from 0) is above its upper bound {}",
                    options.lower_bounds[at], at, options.upper_bounds[at]));
  }
  check_offsets(options.offsets, outputs);
  if (!options.start) return;
  const Coefficients& start = *options.start;
  if (start.outputs() != outputs || std::ssize(start.weights) != outputs * columns) {
    throw OptionError(fmt::format("the start has {} x {} weights, but the model has {} x {}",
                                  start.outputs(), start.columns(), outputs, columns));
  }
  for (const auto* values : {&start.weights, &start.intercepts}) {
    require_each("the start", *values, "finite", [](double value) { return std::isfinite(value); });
  }
}

}  // namespace ogive
