#include "engine/workflow/named_options.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>

#include "engine/models/inference/requests.h"
#include "engine/table/wording.h"
#include "engine/workflow/explanation.h"
#include "engine/workflow/regression_prior.h"
#include "engine/workflow/warm_start.h"

namespace ogive {
namespace {

std::vector<double> by_term(std::string_view option, const std::vector<NamedValue>& entries,
                            double usual, const Encoder& encoder) {
  if (entries.empty()) return {};
  const std::vector<std::string> terms = encoder.term_names();
  std::vector<double> values(terms.size(), usual);
  for (const NamedValue& entry : entries) {
    const TermBlock block = find_terms(option, entry.name, encoder, terms);
    std::fill_n(values.begin() + block.first, block.count, entry.value);
  }
  return values;
}

std::vector<NamedValue> unusual_values(const std::vector<double>& values, double usual,
                                       const std::vector<std::string>& names = {}) {
  std::vector<NamedValue> entries;
  for (std::size_t at = 0; at < values.size(); ++at) {
    if (values[at] == usual) continue;
    entries.push_back({at < names.size() ? names[at] : std::to_string(at + 1), values[at]});
  }
  return entries;
}

}  // namespace

Index find_class(std::string_view option, const std::string& name,
                 const std::vector<std::string>& classes) {
  auto found = std::ranges::find(classes, name);
  if (found == classes.end()) {
    found = std::ranges::find_if(classes, [&](auto& other) { return same_class(name, other); });
  }
  if (found == classes.end()) {
    throw OptionError(fmt::format("{}: there is no class {}; the classes are {}", option,
                                  in_quotes(name), quoted_list(classes)));
  }
  return found - classes.begin();
}

TermBlock find_terms(std::string_view option, const std::string& name, const Encoder& encoder,
                     const std::vector<std::string>& terms) {
  if (const auto found = std::ranges::find(terms, name); found != terms.end()) {
    return {.first = found - terms.begin(), .count = 1};
  }
  if (name == "*") return {.count = encoder.width()};
  if (!encoder.encoding().feature_indices) {
    Table header;
    for (const ColumnEncoding& column : encoder.encoding().columns) {
      header.columns.push_back({.name = column.name});
    }
    try {
      const auto block = std::ranges::find(encoder.blocks(), header.find(name), &TermBlock::source);
      if (block != encoder.blocks().end()) return *block;
    } catch (const InputError&) {  // The message below lists terms, which serve better here.
    }
  }
  throw OptionError(fmt::format("{}: {} is not a feature; the terms are {}", option,
                                in_quotes(name), quoted_list(terms)));
}

FitOptions fit_options_for(const TrainingData& data, const ModelOptions& model,
                           const std::optional<TrainedModel>& warm_start, Notes& notes,
                           StandardErrors usual_errors) {
  FitOptions fit{.prior = prior_of(model),
                 .intercept = model.intercept,
                 .intercept_strength = model.intercept_strength,
                 .strengths = by_term("--strength", model.strengths, 1, data.encoder),
                 .standardize = model.standardize.value_or(false),
                 .lower_bounds = by_term("--lower", model.lower_bounds, -kInfinity, data.encoder),
                 .upper_bounds = by_term("--upper", model.upper_bounds, kInfinity, data.encoder),
                 .row_weights = data.rows.weights,
                 .offsets = data.rows.offsets,
                 .balance_classes = model.balance_classes,
                 .fractional_labels = model.fractional_labels};
  if (fit.standardize) fit.indicator_columns = data.encoder.indicator_columns();
  for (const NamedValue& entry : model.class_weights) {
    fit.class_weights.resize(data.classes.size(), 1);
    fit.class_weights[find_class("--class-weight", entry.name, data.classes)] = entry.value;
  }
  if (model.reference_class) {
    fit.reference_class = find_class("--reference-class", *model.reference_class, data.classes);
    if (data.classes.size() == 2 && fit.reference_class == 1) {
      notes.push_back(
          fmt::format("with two classes the weights always score the second, {}; "
                      "negate them to score the first",
                      in_quotes(data.classes[1])));
    }
  }
  for (std::size_t at = 0; at < std::min(fit.lower_bounds.size(), fit.upper_bounds.size()); ++at) {
    if (fit.lower_bounds[at] <= fit.upper_bounds[at]) continue;
    throw OptionError(
        fmt::format("--lower is above --upper for {}", in_quotes(data.encoder.term_names()[at])));
  }
  fit.clusters = data.rows.clusters;
  fit.inference.errors = model.errors.value_or(usual_errors);
  fit.inference.categories = categories_of(data.encoder);
  fit.inference.diagnose = fit.inference.errors != StandardErrors::none;
  inference::validate(fit, model.model == "linear");
  if (warm_start) fit.start = starting_weights(*warm_start, data, notes);
  return fit;
}

ModelOptions named_options(const FitOptions& fit, const Prior& usual,
                           const std::vector<std::string>& classes) {
  ModelOptions options{.standardize = fit.standardize,
                       .intercept = fit.intercept,
                       .intercept_strength = fit.intercept_strength,
                       .strengths = unusual_values(fit.strengths, 1),
                       .lower_bounds = unusual_values(fit.lower_bounds, -kInfinity),
                       .upper_bounds = unusual_values(fit.upper_bounds, kInfinity),
                       .class_weights = unusual_values(fit.class_weights, 1, classes),
                       .balance_classes = fit.balance_classes};
  record_prior(fit.prior.value_or(usual), options);
  if (fit.reference_class) options.reference_class = classes.at(*fit.reference_class);
  return options;
}

}  // namespace ogive
