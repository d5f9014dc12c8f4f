// A Bayes model's own parameters, as text and as JSON.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ogive/estimate.h>

#include <algorithm>
#include <cmath>

#include "engine/io/json.h"
#include "engine/report/model_traits.h"
#include "engine/report/sections.h"
#include "engine/report/text_grid.h"

namespace ogive {
namespace {

// About a screenful.
constexpr Index kMostRows = 60;
constexpr Index kMostClasses = 8;

struct Group {
  std::string_view distribution;
  Texts terms;
  /// Each has a row for each class and a column for each term.
  std::vector<NamedValues> tables;
  std::vector<double> covariances;
};

std::vector<Group> groups_of(const TrainedModel& model) {
  std::vector<Group> groups;
  for (std::size_t kind = 1; kind < names_of(Distribution{}).size(); ++kind) {
    const auto distribution = static_cast<Distribution>(kind);
    ClassParameters found = model.predictor->bayes()->parameters(distribution);
    if (found.columns.empty()) continue;
    for (double& value : found.log_probabilities) value = std::exp(value);
    groups.push_back({name_of(distribution),
                      level_terms(model, found.columns),
                      {{"p", found.log_probabilities},
                       {"mean", found.means},
                       {"variance", found.variances},
                       {"lower", found.lower},
                       {"upper", found.upper}},
                      std::move(found.covariances)});
    std::erase_if(groups.back().tables,
                  [](const NamedValues& table) { return table.values.empty(); });
  }
  return groups;
}

}  // namespace

Facts bayes_facts(const TrainedModel& model) {
  const BayesModel* bayes = model.predictor->bayes();
  if (bayes == nullptr) return {};
  const BayesLayout& layout = bayes->state().layout;
  Texts parts;
  for (std::size_t kind = 1; kind < names_of(Distribution{}).size(); ++kind) {
    const Index count = std::ranges::count(layout.distributions, static_cast<Distribution>(kind));
    if (count > 0)
      parts.push_back(fmt::format("{} {}", grouped(count), names_of(Distribution{})[kind]));
  }
  if (!layout.combinations.empty()) {
    parts.push_back(counted(std::ssize(layout.combinations) / layout.columns(), "combination seen",
                            "combinations seen"));
  }
  return {{"Form", assumptions_of(model)},
          {"Terms", fmt::format("{}; {} free parameters; {} boundary", fmt::join(parts, ", "),
                                count_text(bayes->free_parameters()), bayes->boundary())}};
}

Grid bayes_section(const TrainedModel& model) {
  const BayesModel* bayes = model.predictor->bayes();
  if (bayes == nullptr) return {};
  const char* too_many = "The classes' own parameters are too many to show; --json lists them.";
  if (bayes->class_count() > kMostClasses) return {.footnote = too_many};
  std::vector<Texts> rows = {{"Parameter"}, {"class prior"}};
  Texts remarks = {"", ""};
  rows[0].insert(rows[0].end(), model.classes.begin(), model.classes.end());
  for (const double prior : bayes->class_priors()) rows[1].push_back(figure(prior));
  if (bayes->columns() > kMostRows && bayes->state().options.family != BayesFamily::joint) {
    return {.rows = rows, .footnote = too_many};
  }
  for (const Group& group : groups_of(model)) {
    for (std::size_t term = 0; term < group.terms.size(); ++term) {
      for (const NamedValues& table : group.tables) {
        Texts& row = rows.emplace_back(Texts{fmt::format("{}({})", table.name, group.terms[term])});
        for (std::size_t at = term; at < table.values.size(); at += group.terms.size())
          row.push_back(figure(table.values[at]));
        remarks.emplace_back(group.distribution);
      }
    }
  }
  if (std::ssize(rows) <= kMostRows) return {.rows = rows, .remarks = remarks};
  return {.rows = {rows[0], rows[1]}, .footnote = too_many};
}

void add_bayes_json(const TrainedModel& model, Json& json) {
  const BayesModel* bayes = model.predictor->bayes();
  if (bayes == nullptr) return;
  json["assumptions"] = assumptions_of(model);
  json["free_parameters"] = bayes->free_parameters();
  json["boundary"] = bayes->boundary();
  json["class_priors"] = bayes->class_priors();
  Json all = Json::object();
  for (const Group& group : groups_of(model)) {
    Json& entry = all[std::string(group.distribution)] = {{"terms", group.terms}};
    for (const NamedValues& table : group.tables)
      entry[table.name] = pack_rows(table.values, bayes->class_count());
    const std::size_t width = group.terms.size();
    for (std::size_t first = 0; first < group.covariances.size(); first += width * width) {
      entry["covariance"].push_back(pack_rows(
          std::span(group.covariances).subspan(first, width * width), std::ssize(group.terms)));
    }
  }
  json["distributions"] = std::move(all);
}

}  // namespace ogive
