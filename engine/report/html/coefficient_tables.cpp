// Coefficients as a table, with a forest plot in one of its columns.
#include <fmt/core.h>
#include <ogive/inference.h>

#include <algorithm>
#include <cmath>

#include "engine/report/html/figures.h"
#include "engine/report/model_traits.h"

namespace ogive::html {
namespace {

// Rows in all the tables together, and in any one.
constexpr Index kMostRows = 1000;
constexpr Index kMostTerms = 50;
constexpr Index kMostOutputs = 100;
constexpr Index kMostOpenRows = 60;

struct Source {
  const Coefficients& coefficients;
  Texts names;
  Vector units;
  /// Null without errors.
  const Inference* inference;
  double level;
  bool intercept;
  bool odds;

  [[nodiscard]] TermEstimate term(Index output, Index column) const {
    const double none = std::nan("");
    return {column == kIntercept ? coefficients.intercepts[output]
                                 : coefficients.weights[output * coefficients.columns() + column],
            none,
            none,
            none,
            none,
            none};
  }
};

// In their own order if all fit, and otherwise from the largest effect.
std::vector<Index> terms_to_show(const Source& source, Index output, Index most) {
  const Index columns = source.coefficients.columns();
  const double* weights = source.coefficients.weights.data() + output * columns;
  std::vector<std::pair<double, Index>> best;
  for (Index term = 0; term < columns; ++term) {
    const std::pair entry(columns > most ? -std::abs(weights[term] * source.units[term]) : 0, term);
    if (std::ssize(best) == most && entry >= best.back()) continue;
    if (std::ssize(best) == most) best.pop_back();
    best.insert(std::ranges::upper_bound(best, entry), entry);
  }
  std::vector<Index> terms;
  for (const auto& entry : best) terms.push_back(entry.second);
  return terms;
}

std::string place(const Scale& scale, double value) {
  return fmt::format("\"{:.1f}%\"", 100 * std::clamp(scale.share(value), 0.0, 1.0));
}

std::string bar_of(const Scale& scale, const TermEstimate& term, double unit) {
  std::string svg =
      fmt::format("<svg aria-hidden=true><line class=\"line soft thin\" x1={0} x2={0} y2=29 />",
                  place(scale, 0));
  const bool spans = std::isfinite(term.lower) && std::isfinite(term.upper);
  const char* style = spans && term.lower <= 0 && term.upper >= 0 ? "soft" : "c0";
  if (spans) {
    svg += fmt::format("<line class=\"line {}\" x1={} x2={} y1=14 y2=14 />", style,
                       place(scale, term.lower * unit), place(scale, term.upper * unit));
  }
  return svg + fmt::format("<circle class={} cx={} cy=14 r=3.5 /></svg>", style,
                           place(scale, term.estimate * unit));
}

std::string short_figure(double value) {
  return std::isnan(value) ? "-" : fmt::format("{:.4g}", value + 0.0);
}

std::string cells_of(const Source& source, const TermEstimate& term) {
  std::string html = "<td>" + short_figure(term.estimate);
  if (source.inference != nullptr) {
    html += fmt::format("<td>{}<td>{}<td>{}", short_figure(term.standard_error),
                        short_figure(term.lower), short_figure(term.upper));
    if (!source.inference->posterior) {
      html += "<td>" + (term.p_value < 1e-16       ? "&lt;1e-16"
                        : std::isnan(term.p_value) ? "-"
                                                   : fmt::format("{:.2g}", term.p_value));
    }
  }
  return html + (source.odds ? "<td>" + short_figure(std::exp(term.estimate)) : "") + '\n';
}

std::string table_of(const Source& source, Index output, Index most) {
  const std::vector<Index> terms = terms_to_show(source, output, most);
  Scale scale{"", 0, 0};
  for (const Index column : terms) {
    const TermEstimate term = source.term(output, column);
    for (const double value : {term.estimate, term.lower, term.upper})
      scale.include(value * source.units[column]);
  }
  scale = scale.padded();
  std::string html =
      "<div class=scroll><table class=forest><thead><tr><th>Term<th class=bar><svg "
      "aria-hidden=true text-anchor=middle>";
  for (const Tick& tick : terms.empty() ? std::vector<Tick>() : scale.ticks(5)) {
    html += fmt::format("<text x={} y=22>{}</text>", place(scale, tick.value), tick.label);
  }
  html += "</svg><th>Estimate";
  if (source.inference != nullptr) {
    html += fmt::format(
        "<th>{}<th>{:g}%<th>{:g}%{}", source.inference->posterior ? "Posterior SD" : "Std. error",
        50 - 50 * source.level, 50 + 50 * source.level, source.inference->posterior ? "" : "<th>p");
  }
  html += source.odds ? "<th>Odds ratio<tbody>" : "<tbody>";
  if (source.intercept)
    html += "<tr><th>(intercept)<td>" + cells_of(source, source.term(output, kIntercept));
  for (const Index column : terms) {
    const TermEstimate term = source.term(output, column);
    html += fmt::format("<tr><th>{}<td class=bar>{}{}", escaped_name(source.names[column]),
                        bar_of(scale, term, source.units[column]), cells_of(source, term));
  }
  return html + "</table></div>";
}

std::string caption_of(const Source& source, bool scaled, Index most) {
  std::string text = scaled
                         ? "The figures are in the data's units. The dots show the effect of one "
                           "standard deviation of a number, or of having a level or a word. "
                         : "The figures and the dots are in the data's units. ";
  if (source.inference != nullptr) {
    text +=
        fmt::format("The bars are {:g}% {} intervals, grey where they include 0. ",
                    100 * source.level, source.inference->posterior ? "credible" : "confidence");
  }
  if (source.coefficients.columns() <= most) return text;
  return text + fmt::format("These are the {} largest effects among {} terms.", most,
                            grouped(source.coefficients.columns()));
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
  const bool bayes = model.predictor->bayes() != nullptr;
  const Coefficients* coefficients = model.predictor->coefficients();
  const std::optional<NamedWeights> named =
      coefficients == nullptr ? named_weights(model) : std::nullopt;
  if (named) coefficients = &named->coefficients;
  if (coefficients == nullptr) return "";
  const Source source{*coefficients,
                      named ? named->terms : model.term_names(),
                      effect_units(model, census, coefficients->columns()),
                      nullptr,
                      model.options.level.value_or(kUsualLevel),
                      model.options.intercept,
                      model.classes.size() == 2 && !bayes};

  const Texts names = model.output_names();
  const Index outputs = std::min(coefficients->outputs(), kMostOutputs);
  const Index most = std::min(kMostTerms, kMostRows / outputs);
  const Index rows = std::min(most, coefficients->columns()) + 1;
  std::string html = note(caption_of(source, !census.deviations.empty(), most));
  std::string later;
  for (Index output = 0; output < outputs; ++output) {
    const std::string title = model.classes.empty()
                                  ? (model.encoder || outputs > 1 ? names[output] : "Target")
                              : outputs == 1 ? "Log-odds of " + names.back()
                                             : "Score of " + names[output];
    const auto weights = ConstSpan(coefficients->weights)
                             .subspan(output * coefficients->columns(), coefficients->columns());
    const bool reference = model.classes.size() > 2 && coefficients->intercepts[output] == 0 &&
                           std::ranges::all_of(weights, [](double weight) { return weight == 0; });
    (output == 0 || (output + 1) * rows <= kMostOpenRows ? html : later) +=
        "<h3>" + escaped_name(title) + "</h3>" +
        (reference ? note("Every weight is 0, so the other classes' scores are their log-odds "
                          "against this one.")
                   : table_of(source, output, most));
  }
  if (outputs < coefficients->outputs())
    later += note(fmt::format("These are the first {} of {}.", outputs, coefficients->outputs()));
  return html + folded(model.classes.empty() ? "The other targets" : "The other classes", later);
}

}  // namespace ogive::html
