#include "engine/workflow/bayes_state_json.h"

#include "engine/workflow/json_fields.h"

namespace ogive {
namespace {

// Neighbouring columns that are alike, such as the words of a text.
struct ColumnRun {
  Index count = 0;
  Distribution distribution = Distribution::automatic;
  bool named = false;
  Index levels = 0;
  Index min_levels = 0;

  bool operator==(const ColumnRun&) const = default;
};

void for_each_field(ColumnRun& run, const auto& visit) {
  visit("count", run.count);
  visit("distribution", run.distribution);
  visit("named", run.named);
  visit("levels", run.levels);
  visit("min_levels", run.min_levels);
}

template <class State, class Visit>
void for_each_array(State& state, const Visit& visit) {
  visit("labels", state.options.classes);
  visit("class_priors", state.options.class_priors);
  visit("smoothing", state.options.smoothing);
  visit("shrinkages", state.shrinkages);
  visit("combinations", state.layout.combinations);
  visit("statistics", state.statistics);
  visit("displacement", state.displacement);
}

template <class Value>
Value at_column(const std::vector<Value>& values, Index column) {
  return values.empty() ? Value{} : values[values.size() == 1 ? 0 : column];
}

std::vector<ColumnRun> runs_of(const BayesState& state) {
  const BayesOptions& options = state.options;
  std::vector<ColumnRun> runs;
  for (Index column = 0; column < state.layout.columns(); ++column) {
    const ColumnRun run{runs.empty() ? 0 : runs.back().count, state.layout.distributions[column],
                        at_column(options.distributions, column) != Distribution::automatic ||
                            (options.distributions.empty() && options.binarize),
                        state.layout.levels[column], at_column(options.min_levels, column)};
    if (runs.empty() || run != runs.back()) runs.emplace_back(run).count = 0;
    ++runs.back().count;
  }
  return runs;
}

}  // namespace

Json save_bayes_state(const BayesState& state) {
  Json json = {{"family", name_of(state.options.family)}};
  BayesOptions options = state.options;
  for_each_option(options, [&](const char* name, const char* /*help*/, const auto& field) {
    if (Json value = as_json(field); !value.is_null()) json[name] = std::move(value);
  });
  json["columns"] = as_json(runs_of(state));
  json["pairwise"] = state.layout.pairwise;
  json["held"] = state.held;
  for_each_array(state, [&](const char* name, const std::vector<double>& values) {
    if (!values.empty()) json[name] = pack_numbers(values);
  });
  return json;
}

BayesState load_bayes_state(const Json& parameters) {
  BayesState state;
  BayesOptions& options = state.options;
  read_json(parameters.at("family"), options.family);
  read_json(parameters.at("pairwise"), state.layout.pairwise);
  read_json(parameters.at("held"), state.held);
  for_each_option(options, [&](const char* name, const char* /*help*/, auto& field) {
    if (parameters.contains(name)) read_json(parameters.at(name), field);
  });
  for_each_array(state, [&](const char* name, std::vector<double>& values) {
    if (parameters.contains(name)) values = read_numbers(parameters.at(name));
  });
  std::vector<ColumnRun> runs;
  read_json(parameters.at("columns"), runs);
  // Each column has a number of its own, so a file cannot claim more columns than it holds numbers.
  const Index most = std::ssize(state.statistics) + std::ssize(state.layout.combinations);
  for (const ColumnRun& run : runs) {
    if (run.count > most - state.layout.columns())
      throw InputError("it claims more columns than it holds");
    const auto extend = [&](auto& values, auto value) {
      values.insert(values.end(), run.count, value);
    };
    extend(state.layout.distributions, run.distribution);
    extend(state.layout.levels, run.levels);
    if (options.family == BayesFamily::joint) continue;
    extend(options.distributions, run.named ? run.distribution : Distribution::automatic);
    extend(options.min_levels, run.min_levels);
  }
  return state;
}

}  // namespace ogive
