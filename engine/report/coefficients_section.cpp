#include <fmt/core.h>

#include <algorithm>

#include "engine/report/inference_sections.h"
#include "engine/report/largest.h"
#include "engine/report/model_traits.h"
#include "engine/report/sections.h"
#include "engine/report/text_grid.h"
#include "engine/workflow/explanation.h"

namespace ogive {
namespace {

// About a screenful.
constexpr Index kMostTerms = 60;
constexpr Index kLargestTerms = 20;
constexpr Index kMostOutputs = 8;

std::vector<Index> listed_terms(const Coefficients& coefficients) {
  const Index columns = coefficients.columns();
  return terms_to_show(coefficients.weights, Vector(columns, 1),
                       columns <= kMostTerms ? kMostTerms : kLargestTerms);
}

std::string weights_section(const TrainedModel& model) {
  const std::optional<NamedWeights> weights = named_weights(model);
  if (!weights) return "";
  const Coefficients& coefficients = weights->coefficients;
  const Index outputs = coefficients.outputs();
  if (outputs > kMostOutputs) {
    return fmt::format("\nThere are {} x {} weights; --json lists them.\n", outputs,
                       grouped(coefficients.columns()));
  }
  const Texts output_names = model.output_names();
  std::vector<Texts> rows = {{"Term"}};
  if (outputs > 1) {
    rows[0].insert(rows[0].end(), output_names.begin(), output_names.end());
  } else {
    rows[0].push_back(model.classes.empty() ? "Coefficient" : "Log-odds of " + output_names.back());
  }
  if (model.options.intercept) {
    rows.push_back({"(intercept)"});
    for (const double value : coefficients.intercepts) rows.back().push_back(figure(value));
  }
  const Texts& names = weights->terms;
  const std::vector<Index> shown = listed_terms(coefficients);
  for (const Index term : shown) {
    rows.push_back({names[term]});
    for (Index output = 0; output < outputs; ++output) {
      rows.back().push_back(figure(coefficients.weights[output * coefficients.columns() + term]));
    }
  }
  std::string text = '\n' + text_grid(rows);
  if (shown.size() < names.size()) {
    text += fmt::format("These are the {} largest of {} terms; --json lists all.\n", shown.size(),
                        grouped(std::ssize(names)));
  }
  return text;
}

}  // namespace

Index nonzero_weights(const TrainedModel& model) {
  const Coefficients* coefficients = model.predictor->coefficients();
  if (coefficients == nullptr) return 0;
  return std::ssize(coefficients->weights) - std::ranges::count(coefficients->weights, 0.0);
}

std::string coefficients_section(const TrainedModel& model, bool whole) {
  if (errors_of(model) == nullptr) return weights_section(model);
  const Coefficients& coefficients = *model.predictor->coefficients();
  const Index columns = coefficients.columns();
  const bool brief = !whole && coefficients.outputs() * columns > kMostTerms;
  std::string text;
  if (brief && coefficients.outputs() > 1) {
    text = weights_section(model) + "\"ogive summary\" and --json list their errors.\n";
  } else {
    for (const Grid& grid :
         brief ? estimate_grids(model, listed_terms(coefficients)) : estimate_grids(model)) {
      text += text_of(grid);
    }
    if (brief) {
      text += fmt::format(
          "These are the {} largest of {} terms; \"ogive summary\" and --json list all.\n",
          kLargestTerms, grouped(columns));
    }
  }
  return text + text_of(tests_grid(model)) + text_of(goodness_grid(model));
}

}  // namespace ogive
