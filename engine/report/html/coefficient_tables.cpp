// Coefficients as tables, with a forest plot in one of the columns.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/report/html/figures.h"
#include "engine/report/inference_sections.h"
#include "engine/report/largest.h"
#include "engine/report/model_traits.h"
#include "engine/workflow/explanation.h"

namespace ogive::html {
namespace {

// Rows in all the tables together, and in any one.
constexpr Index kMostRows = 1000;
constexpr Index kMostTerms = 50;
constexpr Index kMostOutputs = 100;
constexpr std::size_t kMostOpenRows = 72;

// A grid whose last rows are those of the bars.
struct Forest {
  Grid grid = {};
  std::vector<TermEstimate> bars = {};

  void add(TermEstimate term, double unit) {
    for (double* value : {&term.estimate, &term.lower, &term.upper}) *value *= unit;
    bars.push_back(term);
  }
};

std::vector<Forest> with_errors(const TrainedModel& model, const Vector& units, Index most) {
  const Inference& inference = required_errors(model);
  const std::vector<Index> terms = terms_to_show(inference.estimates.weights, units, most);
  std::vector<Forest> forests;
  Index output = 0;
  for (Grid& grid : estimate_grids(model, terms)) {
    if (output == reference_class(model)) ++output;
    Forest& forest = forests.emplace_back(Forest{std::move(grid)});
    for (const Index term : terms) {
      forest.add(inference.term(output, term, level_of(model)), units[term]);
    }
    if (++output >= kMostOutputs) break;
  }
  return forests;
}

std::vector<Forest> without_errors(const TrainedModel& model, const Coefficients& coefficients,
                                   const Texts& terms, const Vector& units, Index most) {
  const Texts names = model.output_names();
  const bool odds = has_odds_ratios(model);
  // A Bayes model's weights are mostly what its classes have in common, which says nothing.
  const bool centred = model.predictor->bayes() != nullptr && names.size() > 2;
  const Vector common = centred ? mean_weights(coefficients) : Vector(units.size());
  const double base =
      centred ? std::reduce(coefficients.intercepts.begin(), coefficients.intercepts.end()) /
                    static_cast<double>(names.size())
              : 0;
  Vector weights(units.size());
  std::vector<Forest> forests(std::min(coefficients.outputs(), kMostOutputs));
  for (Index output = 0; output < std::ssize(forests); ++output) {
    Grid& grid = forests[output].grid;
    grid.title = output_title(model, output, centred);
    const auto add = [&](Texts row, std::string ratio) {
      if (odds) row.push_back(std::move(ratio));
      grid.rows.push_back(std::move(row));
    };
    add({"Term", "Estimate"}, "Odds ratio");
    const double intercept = coefficients.intercepts[output] - base;
    if (model.options.intercept)
      add({"(intercept)", figure(intercept)}, figure(std::exp(intercept)));
    for (std::size_t term = 0; term < weights.size(); ++term) {
      weights[term] = coefficients.weights[output * weights.size() + term] - common[term];
    }
    for (const Index term : terms_to_show(weights, units, most)) {
      add({terms[term], figure(weights[term])}, figure(std::exp(weights[term])));
      forests[output].add({.estimate = weights[term], .lower = NAN, .upper = NAN}, units[term]);
    }
  }
  return forests;
}

std::string place(const Scale& scale, double value) {
  return fmt::format("\"{:.1f}%\"", 100 * std::clamp(scale.share(value), 0.0, 1.0));
}

std::string bar_of(const Scale& scale, const TermEstimate& term) {
  std::string marks =
      fmt::format("<line class=\"line soft thin\" x1={0} x2={0} y2=29 />", place(scale, 0));
  const bool spans = std::isfinite(term.lower) && std::isfinite(term.upper);
  const char* style = spans && term.lower <= 0 && term.upper >= 0 ? "soft" : "c0";
  if (spans) {
    marks += fmt::format("<line class=\"line {}\" x1={} x2={} y1=14 y2=14 />", style,
                         place(scale, term.lower), place(scale, term.upper));
  }
  if (!std::isfinite(term.estimate)) return marks;
  return marks +
         fmt::format("<circle class={} cx={} cy=14 r=3.5 />", style, place(scale, term.estimate));
}

Scale scale_of(std::span<const Forest> forests) {
  Scale scale{"", 0, 0};
  for (const Forest& forest : forests) {
    for (const TermEstimate& term : forest.bars) {
      for (const double value : {term.estimate, term.lower, term.upper}) scale.include(value);
    }
  }
  return scale.padded();
}

std::string table_of(const Forest& forest, const Scale& scale, const char* heading) {
  Texts drawings(forest.grid.rows.size() - forest.bars.size());
  for (const TermEstimate& term : forest.bars) drawings.push_back(bar_of(scale, term));
  for (const Tick& tick : scale.ticks(5)) {
    drawings[0] += fmt::format("<text x={} y=12>{}</text>", place(scale, tick.value), tick.label);
  }
  for (std::string& one : drawings)
    one = fmt::format("<svg aria-hidden=true text-anchor=middle>{}</svg>", one);
  drawings[0].insert(0, heading);
  return "<div>" + html_of(forest.grid, forest.bars.empty() ? Texts() : drawings) + "</div>";
}

}  // namespace

Vector effect_units(const TrainedModel& model, const Census& census, Index slots) {
  Vector units(slots, 1);
  if (std::ssize(census.deviations) != slots) return units;
  const std::vector<bool> indicators =
      model.encoder ? model.encoder->indicator_columns() : std::vector<bool>();
  for (std::size_t term = 0; term + 1 < census.starts.size(); ++term) {
    const Index slot = census.starts[term];
    const bool indicator = term < indicators.size() && indicators[term];
    if (!indicator && census.starts[term + 1] == slot + 1) units[slot] = census.deviations[slot];
  }
  return units;
}

std::string coefficient_tables(const TrainedModel& model, const Census& census) {
  // A regression's weights may be too many to copy.
  const Coefficients* coefficients = model.predictor->coefficients();
  const std::optional<NamedWeights> named =
      coefficients == nullptr ? named_weights(model) : std::nullopt;
  if (named) coefficients = &named->coefficients;
  if (coefficients == nullptr) return "";
  const Vector units = effect_units(model, census, coefficients->columns());
  const Index most =
      std::min(kMostTerms, kMostRows / std::min(coefficients->outputs(), kMostOutputs));
  const Inference* inference = errors_of(model);
  const std::vector<Forest> forests =
      inference != nullptr ? with_errors(model, units, most)
                           : without_errors(model, *coefficients,
                                            named ? named->terms : model.term_names(), units, most);

  const bool scaled = !census.deviations.empty();
  std::string caption =
      scaled ? "The figures are in the data's units. An effect is that of one standard "
               "deviation of a number, or of having a level or a word. "
             : "";
  if (inference != nullptr) {
    caption += fmt::format("The bars are the {} intervals, grey where they include 0. ",
                           inference->posterior ? "credible" : "confidence");
  }
  if (coefficients->columns() > most) {
    caption += fmt::format("These are the {} largest among {} terms. ", most,
                           grouped(coefficients->columns()));
  }
  if (coefficients->outputs() > kMostOutputs)
    caption += fmt::format("There are tables for the first {}.", kMostOutputs);
  std::string open;
  std::string closed;
  // Classes' scores share a unit, and targets do not.
  const Scale shared = scale_of(forests);
  for (std::size_t at = 0; at < forests.size(); ++at) {
    const bool fits = at == 0 || (at + 1) * forests[at].grid.rows.size() <= kMostOpenRows;
    const Scale scale = model.classes.empty() ? scale_of({&forests[at], 1}) : shared;
    (fits ? open : closed) += table_of(forests[at], scale, scaled ? "Effect" : "Weight");
  }
  const auto abreast = [](const std::string& html) {
    return html.empty() ? html : "<div class=abreast>" + html + "</div>";
  };
  return note(caption) + abreast(open) +
         folded(model.classes.empty() ? "The other targets" : "The other classes",
                abreast(closed)) +
         html_of(tests_grid(model));
}

}  // namespace ogive::html
