#include "engine/workflow/bayes_columns.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numeric>

#include "engine/data/in_order.h"
#include "engine/runtime/limits.h"
#include "engine/table/wording.h"
#include "engine/workflow/named_options.h"

namespace ogive {
namespace {

// A number is discrete if it has this few values, or if they are whole and not many more.
constexpr std::size_t kFewValues = 16;
constexpr std::size_t kMostWholeValues = 128;

bool suits(Distribution distribution, const TermBlock& block) {
  if (block.kind == ColumnKind::category) {
    return distribution == Distribution::categorical ||
           (distribution == Distribution::bernoulli && block.levels <= 2);
  }
  return block.kind == ColumnKind::number || distribution == Distribution::bernoulli ||
         distribution == Distribution::multinomial || distribution == Distribution::poisson;
}

void choose_distributions(const Encoder& encoder, const ModelOptions& model,
                          BayesOptions& options) {
  std::vector<Distribution>& chosen = options.distributions;
  const Distribution for_numbers =
      options.binarize ? Distribution::bernoulli : Distribution::automatic;
  for (const TermBlock& block : encoder.blocks()) {
    const Distribution for_words =
        options.binarize ? Distribution::bernoulli : Distribution::multinomial;
    chosen.insert(chosen.end(), block.count,
                  block.kind == ColumnKind::category ? Distribution::categorical
                  : block.kind == ColumnKind::words  ? for_words
                                                     : for_numbers);
    options.min_levels.insert(options.min_levels.end(), block.count, block.levels);
  }
  for (const NamedDistribution& entry : model.distributions) {
    const bool all = entry.name == "*";
    const TermBlock named =
        find_terms("--distribution", entry.name, encoder, all ? Notes() : encoder.term_names());
    for (const TermBlock& block : encoder.blocks()) {
      const Index first = std::max(block.first, named.first);
      const Index end = std::min(block.first + block.count, named.first + named.count);
      if (first >= end || (all && block.kind == ColumnKind::category)) continue;
      if (suits(entry.distribution, block)) {
        std::fill(chosen.begin() + first, chosen.begin() + end, entry.distribution);
        // A word is there or not, however often it occurs.
        if (block.kind == ColumnKind::words && entry.distribution == Distribution::bernoulli) {
          options.binarize = options.binarize.value_or(0);
        }
      } else if (!all && entry.distribution != Distribution::automatic) {
        throw OptionError(fmt::format(
            "--distribution: column {} holds {}, so it cannot be {}", in_quotes(entry.name),
            block.kind == ColumnKind::words ? "words" : count_of(block.levels, "level"),
            name_of(entry.distribution)));
      }
    }
  }
  if (std::ranges::max(options.min_levels) == 0) options.min_levels.clear();
}

// In order, and through a `Dataset`, since a caller's matrix may be in any layout, or broken.
template <class Use>
void for_each_checked_entry(const EncodedTable& rows, const Use& use) {
  const Executor executor;
  const Dataset data({.features = rows.x, .weights = rows.weights}, executor);
  visit_in_order(data, [&](const Shard& shard) {
    kernels::for_each_entry(shard.features, shard.rows, [&](Index at, Index column, double value) {
      use(shard.rows[at], column, value);
    });
  });
}

// A word that only rows of weight 0 hold is not in the vocabulary, and gets no pseudo-count.
void leave_out_absent_words(const TrainingData& data, const Peers& peers, BayesOptions& options) {
  const EncodedTable& rows = data.rows;
  if (!peers.any(!rows.weights.absent())) return;
  const double alpha = options.smoothing.empty() ? 1 : options.smoothing[0];
  std::vector<double> smoothing;
  for (const TermBlock& block : data.encoder.blocks()) {
    smoothing.insert(smoothing.end(), block.count, block.kind == ColumnKind::words ? 0 : alpha);
  }
  if (std::ranges::count(smoothing, 0) == 0) return;
  for_each_checked_entry(rows, [&](Index row, Index column, double /*count*/) {
    if (rows.weights.absent() || kernels::element(rows.weights, row) > 0) smoothing[column] = alpha;
  });
  smoothing = peers.merge(std::move(smoothing));
  for (double& amount : smoothing) amount = std::min(amount, alpha);
  if (std::ranges::count(smoothing, alpha) < std::ssize(smoothing))
    options.smoothing = std::move(smoothing);
}

void require_discrete(const TrainingData& data, const Peers& peers) {
  const MatrixView& x = data.rows.x;
  if (x.columns > kMostJointColumns) {
    throw InputError(fmt::format("bayes takes up to {} columns, and there are {}; use naive-bayes",
                                 kMostJointColumns, x.columns));
  }
  std::vector<bool> is_number;
  for (const TermBlock& block : data.encoder.blocks()) {
    is_number.insert(is_number.end(), block.count, block.kind == ColumnKind::number);
  }
  std::vector<std::vector<double>> seen(x.columns);
  std::vector<std::size_t> most(x.columns, kMostWholeValues);
  Vector news;
  const auto see = [&](Index /*row*/, Index column, double value) {
    std::vector<double>& values = seen[column];
    if (!is_number[column] || std::isnan(value) || std::ranges::find(values, value) != values.end())
      return;
    values.push_back(value);
    news.insert(news.end(), {static_cast<double>(column), value});
    if (value != std::floor(value)) most[column] = kFewValues;
    if (values.size() <= most[column]) return;
    throw InputError(
        fmt::format("column {} is continuous, and bayes needs discrete ones; --ignore leaves it "
                    "out, and --categorical takes its values as levels",
                    in_quotes(data.encoder.term_names()[column])));
  };
  for_each_checked_entry(data.rows, see);
  for (const Vector& pairs : peers.gather(news)) {
    for (std::size_t at = 0; at < pairs.size(); at += 2)
      see(0, static_cast<Index>(pairs[at]), pairs[at + 1]);
  }
}

std::vector<double> class_priors(const std::vector<NamedValue>& entries,
                                 const std::vector<std::string>& classes) {
  if (entries.empty()) return {};
  constexpr double kUnset = -1;
  std::vector<double> priors(classes.size(), kUnset);
  for (const NamedValue& entry : entries) {
    if (entry.name == "*") {
      std::ranges::fill(priors, entry.value);
    } else {
      priors[find_class("--class-prior", entry.name, classes)] = entry.value;
    }
  }
  const auto unset = static_cast<double>(std::ranges::count(priors, kUnset));
  if (unset == 0) return priors;
  const double left = 1 - (std::accumulate(priors.begin(), priors.end(), 0.0) + unset);
  if (left <= 0)
    throw OptionError("--class-prior leaves nothing for the classes that it does not name");
  std::ranges::replace(priors, kUnset, left / unset);
  return priors;
}

}  // namespace

BayesOptions bayes_options_for(const TrainingData& data, const ModelOptions& model,
                               const Peers& peers) {
  BayesOptions options = model.bayes;
  options.family = from_name<BayesFamily>("model", model.model);
  options.classes.resize(data.classes.size());
  std::iota(options.classes.begin(), options.classes.end(), 0);
  options.class_priors = class_priors(model.class_priors, data.classes);
  if (model.smoothing) options.smoothing = {*model.smoothing};
  if (options.family == BayesFamily::joint) {
    require_discrete(data, peers);
  } else if (data.encoder.width() > 0) {
    choose_distributions(data.encoder, model, options);
    leave_out_absent_words(data, peers, options);
  }
  return options;
}

std::vector<std::string> categorical_numbers(const Encoder& encoder, const ModelOptions& model) {
  if (model.distributions.empty() || encoder.encoding().feature_indices || encoder.width() == 0)
    return {};
  BayesOptions options;
  choose_distributions(encoder, model, options);
  std::vector<std::string> names;
  for (const TermBlock& block : encoder.blocks()) {
    if (block.kind == ColumnKind::number &&
        options.distributions[block.first] == Distribution::categorical) {
      names.push_back(encoder.encoding().columns[block.source].name);
    }
  }
  return names;
}

Notes bayes_notes(const BayesModel& model, const TrainingData& data) {
  Notes notes;
  for (const BayesNote& note : model.notes()) {
    std::vector<std::string> names;
    if (!note.columns.empty()) {
      const std::vector<std::string> terms = data.encoder.term_names();
      for (const Index column : note.columns) names.push_back(terms[column]);
    }
    for (const Index k : note.classes) names.push_back(data.classes[k]);
    const char* noun = note.classes.empty() ? (names.size() == 1 ? "column" : "columns")
                                            : (names.size() == 1 ? "class" : "classes");
    notes.push_back(names.empty() ? note.text
                                  : fmt::format("{} {} {}", note.text, noun, quoted_list(names)));
    notes.back()[0] = static_cast<char>(std::tolower(notes.back()[0]));
  }
  return notes;
}

}  // namespace ogive
