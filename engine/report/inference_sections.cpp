#include "engine/report/inference_sections.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/workflow/explanation.h"

namespace ogive {
namespace {

std::string p_text(double p) {
  if (std::isnan(p)) return "-";
  if (p < 1e-300) return "<1e-300";
  return p < 1e-4 ? fmt::format("{:.1e}", p) : fmt::format("{:.4f}", p);
}

std::string statistic_text(double value) {
  return std::abs(value) < 1e5 ? fmt::format("{:.3f}", value + 0.0) : figure(value);
}

Texts header_of(const TrainedModel& model, const Inference& inference) {
  Texts header = {"Term", "Estimate", inference.posterior ? "Posterior SD" : "Std. error"};
  if (!inference.posterior) {
    header.insert(header.end(), {std::isinf(inference.degrees_of_freedom) ? "z" : "t", "p"});
  }
  for (const char* side : {"Lower", "Upper"}) {
    header.push_back(fmt::format("{} {:g}%", side, 100 * level_of(model)));
  }
  if (has_odds_ratios(model)) header.emplace_back("Odds ratio");
  return header;
}

}  // namespace

std::optional<Index> reference_class(const TrainedModel& model) {
  const Inference* inference = errors_of(model);
  if (inference == nullptr || model.classes.size() < 3) return std::nullopt;
  const auto& classes = model.classes;
  const Coefficients& errors = inference->standard_errors;
  for (Index k = std::ssize(classes) - 1; k >= 0; --k) {
    const auto first = errors.weights.begin() + k * errors.columns();
    const auto absent = [](double error) { return std::isnan(error); };
    if (absent(errors.intercepts[k]) && std::all_of(first, first + errors.columns(), absent)) {
      return k;
    }
  }
  return std::nullopt;
}

double level_of(const TrainedModel& model) { return model.options.level.value_or(kUsualLevel); }

std::string output_title(const TrainedModel& model, Index output, bool centred) {
  const Texts names = model.output_names();
  if (model.classes.empty()) return names.size() > 1 ? "Target " + names[output] : "";
  if (names.size() == 2) return "Log-odds of " + names[1];
  if (const std::optional<Index> reference = reference_class(model)) {
    return fmt::format("Log-odds of {} against {}", names[output], names[*reference]);
  }
  return "Score of " + names[output] + (centred ? ", less the mean over the classes" : "");
}

bool has_odds_ratios(const TrainedModel& model) {
  return model.classes.size() == 2 || reference_class(model);
}

Facts inference_facts(const TrainedModel& model) {
  if (!model.summary || !model.summary->inference || !model.summary->converged()) return {};
  const Inference& inference = *model.summary->inference;
  if (!inference.has_errors()) return {{"Errors", "none: " + inference.withheld}};
  std::string text(name_of(inference.kind));
  if (inference.kind == StandardErrors::robust) text += model.classes.empty() ? " (HC1)" : " (HC0)";
  if (inference.clusters > 0) text += ", in " + counted(inference.clusters, "cluster", "clusters");
  if (inference.posterior) {
    text = (inference.kind == StandardErrors::classical ? "" : text + "; ") +
           "posterior standard deviations and credible intervals, by Laplace's approximation";
  } else if (std::isfinite(inference.degrees_of_freedom)) {
    text += fmt::format("; t has {:.10g} degrees of freedom", inference.degrees_of_freedom);
  }
  Facts facts = {{"Errors", text}};
  const bool centred = model.options.intercept && model.options.intercept_strength == 0;
  if (inference.posterior && centred && model.encoder && !categories_of(*model.encoder).empty()) {
    facts.push_back({"", "each level is measured from the mean of its category's levels"});
  }
  return facts;
}

std::vector<Grid> estimate_grids(const TrainedModel& model, const std::vector<Index>& terms) {
  const Inference* inference = errors_of(model);
  if (inference == nullptr) return {};
  const Texts names = model.term_names();
  const bool odds = has_odds_ratios(model);
  std::vector<Grid> grids;
  for (Index output = 0; output < inference->estimates.outputs(); ++output) {
    if (output == reference_class(model)) continue;
    Grid& grid = grids.emplace_back(
        Grid{output_title(model, output, /*centred=*/true), {header_of(model, *inference)}});
    const auto add = [&](const std::string& name, Index column) {
      const TermEstimate term = inference->term(output, column, level_of(model));
      Texts row = {name, figure(term.estimate), figure(term.standard_error)};
      if (!inference->posterior) {
        row.insert(row.end(), {statistic_text(term.statistic), p_text(term.p_value)});
      }
      row.insert(row.end(), {figure(term.lower), figure(term.upper)});
      const bool determined = !std::isnan(term.standard_error);
      if (odds) row.push_back(figure(determined ? std::exp(term.estimate) : NAN));
      if (!determined)
        grid.footnote = "A term with no error is one that the data does not determine.";
      grid.rows.push_back(std::move(row));
    };
    if (model.options.intercept) add("(intercept)", kIntercept);
    for (const Index term : terms) add(names[term], term);
  }
  return grids;
}

std::vector<Grid> estimate_grids(const TrainedModel& model) {
  std::vector<Index> terms(errors_of(model) != nullptr ? model.predictor->columns() : 0);
  std::iota(terms.begin(), terms.end(), 0);
  return estimate_grids(model, terms);
}

Grid goodness_grid(const TrainedModel& model) {
  const Inference* inference = errors_of(model);
  if (inference == nullptr) return {};
  const bool linear = model.classes.empty();
  Grid grid{.rows = {{linear ? "Target" : "Goodness", "Parameters"}}};
  for (const char* name :
       {linear ? "Residual SD" : "Deviance", linear ? "R2" : "Null deviance",
        linear ? "Adjusted R2" : "McFadden R2", "Log-likelihood", "AIC", "BIC"}) {
    grid.rows[0].emplace_back(name);
  }
  const Texts names = model.output_names();
  for (std::size_t at = 0; at < inference->goodness.size(); ++at) {
    const Goodness& fit = inference->goodness[at];
    grid.rows.push_back({linear ? names[at] : "Train", fmt::format("{:.4g}", inference->parameters),
                         figure(linear ? fit.residual_sd : fit.deviance),
                         figure(linear ? fit.r_squared : fit.null_deviance),
                         figure(linear ? fit.adjusted_r_squared : fit.r_squared),
                         figure(fit.log_likelihood), figure(fit.aic), figure(fit.bic)});
  }
  return grid;
}

Grid tests_grid(const TrainedModel& model) {
  const Inference* inference = errors_of(model);
  if (inference == nullptr || inference->tests.empty()) return {};
  const char* const ratio =
      model.options.prior == PriorKind::firth ? "penalised likelihood ratio" : "likelihood ratio";
  const Texts targets = model.output_names();
  Grid grid{.rows = {{"Category", "Test", "Statistic", "df", "p"}}};
  for (const JointTest& test : inference->tests) {
    const std::string target = inference->goodness.size() > 1 ? " on " + targets[test.output] : "";
    grid.rows.push_back({column_of_term(model, test.first) + target,
                         test.kind == TestKind::f      ? "F"
                         : test.kind == TestKind::wald ? "Wald"
                                                       : ratio,
                         statistic_text(test.statistic), grouped(test.degrees_of_freedom),
                         p_text(test.p_value)});
  }
  return grid;
}

}  // namespace ogive
