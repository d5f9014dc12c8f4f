#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/models/bayes/survey.h"
#include "engine/runtime/limits.h"

namespace ogive::bayes {
namespace {

void require(bool holds, std::string_view option, std::string_view rule) {
  if (!holds) throw OptionError(fmt::format("{} {}", option, rule));
}

bool is_amount(double value) { return value >= 0 && std::isfinite(value); }

template <class Value>
void check_length(const std::vector<Value>& values, std::string_view option, Index columns) {
  require(values.size() <= 1 || std::ssize(values) == columns, option,
          fmt::format("has {} entries; it needs one, or one for each of the {} columns",
                      values.size(), columns));
}

void check_classes(const BayesOptions& options) {
  const Vector& classes = options.classes;
  const Vector& priors = options.class_priors;
  require(!classes.empty() &&
              std::ranges::adjacent_find(classes, std::greater_equal()) == classes.end() &&
              std::ranges::all_of(classes, [](double label) { return std::isfinite(label); }),
          "classes", "must be finite, distinct and in rising order");
  if (priors.empty()) return;
  require(priors.size() == classes.size(), "class-priors",
          fmt::format("has {} entries, but there are {} classes", priors.size(), classes.size()));
  const double total = std::accumulate(priors.begin(), priors.end(), 0.0);
  require(std::ranges::all_of(priors, is_amount) && total > 0 && std::isfinite(total),
          "class-priors", "must be finite, not negative, and not all 0");
}

}  // namespace

void check_options(const BayesOptions& options, Index columns) {
  check_classes(options);
  check_length(options.distributions, "distributions", columns);
  check_length(options.smoothing, "smoothing", columns);
  check_length(options.min_levels, "min-levels", columns);
  constexpr std::string_view kAmount = "must be finite and not negative";
  require(std::ranges::all_of(options.smoothing, is_amount), "smoothing", kAmount);
  require(is_amount(options.variance_floor), "variance-floor", kAmount);
  require(is_amount(options.prior_rows), "prior-rows", kAmount);
  require(options.shrinkage >= 0 && options.shrinkage <= 1, "shrinkage", "must be from 0 to 1");
  require(std::isfinite(options.binarize.value_or(0)), "binarize", "must be finite");
  require(
      std::ranges::all_of(options.min_levels,
                          [](Index levels) { return levels >= 0 && levels <= kMostBayesLevels; }),
      "min-levels", "must be from 0 to 16777216");

  const bool joint = options.family == BayesFamily::joint;
  const bool full = has_full_covariance(options);
  require(
      !joint || (options.distributions.empty() && !options.binarize && options.min_levels.empty()),
      "distributions, binarize and min-levels",
      "are not for bayes, which takes values as they are");
  require(!joint || options.smoothing.size() <= 1, "smoothing", "of a joint table is one number");
  require(!joint || (!options.shared && options.prior_rows == 0 && options.shrinkage == 0),
          "shared, prior-rows and shrinkage", "are only for Gaussian columns, which bayes has not");
  require(!joint || !options.discriminative, "discriminative",
          "is not for bayes: with a smoothing of 0, its table is already the best conditional fit");
  require(!options.auto_shrinkage || (full && options.shrinkage == 0), "auto-shrinkage",
          "needs gaussian-bayes with a full covariance, and no other shrinkage");
}

void check_layout(const BayesState& state) {
  const BayesLayout& layout = state.layout;
  const BayesFamily family = state.options.family;
  bool sound = layout.levels.size() == layout.distributions.size() &&
               (layout.combinations.empty() || family == BayesFamily::joint);
  for (Index column = 0; column < layout.columns() && sound; ++column) {
    const Distribution used = layout.distributions[column];
    const Distribution asked = asked_distribution(state.options, column);
    const bool can_be_chosen = used == Distribution::bernoulli || used == Distribution::gaussian ||
                               used == Distribution::multinomial;
    const bool has_levels = used == Distribution::categorical && family != BayesFamily::joint;
    sound = (asked == Distribution::automatic ? can_be_chosen : used == asked) &&
            layout.levels[column] >= 0 &&
            layout.levels[column] <= (has_levels ? kMostBayesLevels : 0);
  }
  if (!sound) throw InputError("the model's layout does not agree with its options");
}

}  // namespace ogive::bayes
