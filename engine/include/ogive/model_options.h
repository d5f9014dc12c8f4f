// What is fitted to a table. Unlike `FitOptions`, these name columns and classes.
#pragma once

#include <ogive/bayes_options.h>
#include <ogive/inference_options.h>
#include <ogive/option_table.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ogive {

enum class PriorKind : std::uint8_t { gaussian, laplace, elastic_net, none, firth };

constexpr auto names_of(PriorKind /*unused*/) {
  return std::to_array<std::string_view>({"gaussian", "laplace", "elastic-net", "none", "firth"});
}

struct NamedValue {
  std::string name = {};
  double value = 0;

  bool operator==(const NamedValue&) const = default;
};

struct NamedDistribution {
  /// A column, or "*" for all but the categories.
  std::string name = {};
  Distribution distribution = Distribution::automatic;

  bool operator==(const NamedDistribution&) const = default;
};

/// `for_each_option` below describes each field. An option that the model cannot use is an error.
struct ModelOptions {
  std::string model = "logistic";
  /// The default follows from the other options: elastic net with `l1_ratio`; Gaussian for logistic
  /// regression or wherever a strength is given or sought; and otherwise none.
  std::optional<PriorKind> prior = {};
  std::optional<double> kappa = {};
  std::optional<double> c = {};
  std::optional<double> l1_ratio = {};
  /// The default is true for a table read from files, and false for LIBSVM data and data frames.
  std::optional<bool> standardize = {};
  bool intercept = true;
  double intercept_strength = 0;
  /// Each name is a term ("rank=2"), a column, or "*" for all. Later entries win.
  std::vector<NamedValue> strengths = {};
  std::vector<NamedValue> lower_bounds = {};
  std::vector<NamedValue> upper_bounds = {};
  std::optional<std::string> reference_class = {};
  std::vector<NamedValue> class_weights = {};
  bool balance_classes = false;
  bool fractional_labels = false;
  std::optional<StandardErrors> errors = {};
  std::optional<double> level = {};

  /// Later entries win.
  std::vector<NamedDistribution> distributions = {};
  std::optional<double> smoothing = {};
  /// Each name is a class, or "*" for all. Classes that are not named share what is left of 1.
  std::vector<NamedValue> class_priors = {};
  /// Only the fields that its `for_each_option` lists are read.
  BayesOptions bayes = {};

  bool operator==(const ModelOptions&) const = default;
};

/// Fits at many values of C.
struct TuningOptions {
  std::optional<Index> folds = {};
  bool path = false;
  std::vector<double> c_values = {};
  std::optional<Index> c_count = {};
  std::optional<double> c_span = {};

  [[nodiscard]] bool any() const { return folds || path; }
};

/// The names that `ModelOptions::model` takes.
std::vector<std::string_view> model_names();

template <class Visit>
void for_each_option(ModelOptions& options, const Visit& visit) {
  visit("model", "What to fit", options.model);
  visit("prior", "Prior on the weights; the default is gaussian for logistic, none for linear",
        options.prior);
  visit("kappa", "The Gaussian prior's standard deviation; the same as C = kappa^2", options.kappa);
  visit("C", "Inverse strength of the prior, as in scikit-learn and LIBLINEAR; the default is 1",
        options.c);
  visit("l1-ratio", "The elastic net's share of L1, from 0 to 1; the default is 0.5",
        options.l1_ratio);
  visit("standardize",
        "Put the prior on weights per standard deviation; the default for tables, not for LIBSVM",
        options.standardize);
  visit("intercept", "Fit an intercept", options.intercept);
  visit("intercept-strength", "Multiplies the prior on the intercept; 0 leaves it free",
        options.intercept_strength);
  visit("strength", "Multiplies the prior on a column, a term or all (*); 0 leaves it free",
        options.strengths);
  visit("lower", "Least weight of a column, a term or all (*)", options.lower_bounds);
  visit("upper", "Greatest weight of a column, a term or all (*)", options.upper_bounds);
  visit("reference-class", "The class that has no weights", options.reference_class);
  visit("class-weight", "Multiplies the weight of a class's rows", options.class_weights);
  visit("balance-classes", "Give every class the same total weight", options.balance_classes);
  visit("fractional-labels", "Labels are probabilities: one column, or one for each class",
        options.fractional_labels);
  visit("errors", "Standard errors; the default gives them where they are cheap", options.errors);
  visit("level", "The level of intervals; the default is 0.95", options.level);
  visit("distribution", "The distribution of a column, or of all numbers and words",
        options.distributions);
  visit("smoothing", "Pseudo-count for each outcome in each class; the default is 1",
        options.smoothing);
  visit("class-prior", "Probability of a class, or uniform; the default is its share of the rows",
        options.class_priors);
  for_each_option(options.bayes, visit);
}

template <class Visit>
void for_each_option(TuningOptions& options, const Visit& visit) {
  visit("cv", "Cross-validate with this many folds, and choose a regression's C", options.folds);
  visit("path", "Also fit along a range of C, and list the fits", options.path);
  visit("c-values", "The values of C to try", options.c_values);
  visit("c-count", "How many values of C to try, spaced evenly in the logarithm", options.c_count);
  visit("c-span", "The largest C to try over the smallest", options.c_span);
}

}  // namespace ogive
