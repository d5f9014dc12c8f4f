#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ogive/report.h>

#include "engine/io/json.h"
#include "engine/io/parallel_text.h"
#include "engine/io/safe_text.h"
#include "engine/report/text_grid.h"

namespace ogive {
namespace {

constexpr std::size_t kMostValues = 12;

std::string posterior_text(const Estimates& estimate) {
  Texts parts;
  for (const NamedValues& named : estimate.posterior_parameters) {
    Texts values;
    for (std::size_t at = 0; at < named.values.size() && at <= kMostValues; ++at) {
      values.push_back(at < kMostValues ? figure(named.values[at]) : "...");
    }
    parts.push_back(fmt::format("{} {}", named.name, fmt::join(values, ", ")));
  }
  return fmt::format("{}: {}", estimate.posterior, fmt::join(parts, "; "));
}

}  // namespace

std::string estimate_text(const TableEstimate& result) {
  const Estimates& estimate = result.estimate;
  const auto percent = [](double share) { return fmt::format("{:.6g}%", 100 * share); };
  std::vector<Texts> rows = {{"Parameter", "MLE", "Mode (MAP)", "Mean",
                              percent((1 - result.level) / 2), percent((1 + result.level) / 2)}};
  for (const ParameterEstimate& p : estimate.parameters) {
    rows.push_back({result.name_of(p), figure(p.maximum_likelihood), figure(p.mode), figure(p.mean),
                    figure(p.lower), figure(p.upper)});
  }
  return headed_line("Model", fmt::format("{}, of {}, from {} rows", name_of(result.distribution),
                                          fmt::join(result.columns, ", "), estimate.weight)) +
         notes_text(result.notes) + '\n' + text_grid(rows) +
         fmt::format("\nThe posterior is {}.\nThe log-likelihood at the MLE is {:.10g}.\n",
                     posterior_text(estimate), estimate.log_likelihood);
}

void write_estimate_json(const TableEstimate& result, const TextSink& sink) {
  const Estimates& estimate = result.estimate;
  Json json = {{"distribution", name_of(result.distribution)},
               {"columns", result.columns},
               {"rows", estimate.weight},
               {"missing", estimate.missing_weight},
               {"level", result.level}};
  if (!result.levels.empty()) json["levels"] = result.levels;
  for (const ParameterEstimate& p : estimate.parameters) {
    json["parameters"].push_back({{"name", result.name_of(p)},
                                  {"mle", p.maximum_likelihood},
                                  {"map", p.mode},
                                  {"mean", p.mean},
                                  {"lower", p.lower},
                                  {"upper", p.upper}});
  }
  Json posterior = {{"family", estimate.posterior}, {"proper", estimate.proper}};
  for (const NamedValues& named : estimate.posterior_parameters) {
    posterior[named.name] =
        named.values.size() == 1 ? Json(named.values[0]) : pack_numbers(named.values);
  }
  json["posterior"] = std::move(posterior);
  json["log_likelihood"] = estimate.log_likelihood;
  json["notes"] = result.notes;
  write_json(sink, json, Executor({.threads = 1}));
}

void write_draws_csv(const TableEstimate& result, std::span<const double> draws, bool of_posterior,
                     const TextSink& sink, const RuntimeOptions& runtime) {
  Texts names = of_posterior ? Texts() : result.columns;
  for (const ParameterEstimate& p : result.estimate.parameters) {
    if (of_posterior) names.push_back(result.name_of(p));
  }
  Texts levels = of_posterior ? Texts() : result.levels;
  for (Texts* cells : {&names, &levels}) {
    for (std::string& cell : *cells) cell = csv_cell(cell);
  }
  const Index width = std::ssize(names);
  const auto append_row = [&](Index row, std::string& text) {
    for (const double value : draws.subspan(row * width, width)) {
      if (levels.empty()) {
        append_number(text, value);
      } else {
        const auto level = static_cast<Index>(value);
        text += level < std::ssize(levels)
                    ? levels[level]
                    : fmt::format("unseen {}", level + 1 - std::ssize(levels));
      }
      text += ',';
    }
    text.back() = '\n';
  };
  if (!sink(fmt::format("{}\n", fmt::join(names, ",")))) return;
  write_in_parallel(sink, std::ssize(draws) / width, width, append_row, Executor(runtime));
}

}  // namespace ogive
