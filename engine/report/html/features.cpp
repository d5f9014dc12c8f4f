#include "engine/report/html/features.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/table/numbers.h"
#include "engine/table/wording.h"

namespace ogive::html {
namespace {

// An axis has room for this many names.
constexpr Index kMostLevels = 20;
constexpr Index kMostLevelsUnasked = 8;

Encoder encoder_of(const TrainedModel& model) {
  if (model.encoder) return *model.encoder;
  return Encoder(
      {.task = Task::unlabelled, .feature_indices = {{.count = model.predictor->columns()}}});
}

bool is_one_feature(const TermBlock& block) {
  return block.source >= 0 && block.kind != ColumnKind::words;
}

Feature feature_at(const Encoder& encoder, Index term) {
  const Encoding& encoding = encoder.encoding();
  const TermBlock& block = *std::ranges::find_if(
      encoder.blocks(), [&](const TermBlock& one) { return term < one.first + one.count; });
  if (block.source < 0) return {std::to_string(encoding.feature_indices->of_column(term)), term};
  const ColumnEncoding& column = encoding.columns[block.source];
  if (!is_one_feature(block)) return {column.name + ":" + column.levels[term - block.first], term};
  const bool spread = block.kind == ColumnKind::category && encoding.form != Form::codes;
  return {.name = column.name,
          .first = block.first,
          .count = block.count,
          .levels = block.kind == ColumnKind::category ? column.levels : Texts{},
          .first_level = spread ? static_cast<Index>(encoding.form == Form::baseline) : -1,
          .marks_missing = column.has_missing && encoding.form != Form::codes,
          .dates = !column.date_format.empty()};
}

// The term that is a word, as "message:free", or a LIBSVM index.
std::optional<Index> single_term(const Encoder& encoder, const std::string& name) {
  const Encoding& encoding = encoder.encoding();
  const std::optional<double> number = plain_number(name);
  for (const TermBlock& block : encoder.blocks()) {
    if (is_one_feature(block)) continue;
    const ColumnEncoding* column = block.source < 0 ? nullptr : &encoding.columns[block.source];
    if (column != nullptr && !name.starts_with(column->name + ':')) continue;
    for (Index at = 0; at < block.count; ++at) {
      if (column == nullptr
              ? number == static_cast<double>(encoding.feature_indices->of_column(at))
              : column->levels[at] == std::string_view(name).substr(column->name.size() + 1)) {
        return block.first + at;
      }
    }
  }
  return std::nullopt;
}

Feature find_feature(const Encoder& encoder, const std::string& name) {
  const auto refuse = [&](std::string_view why) {
    return OptionError(fmt::format("--plot: {} {}", in_quotes(name), why));
  };
  std::optional<Index> term = single_term(encoder, name);
  if (!term) {
    if (encoder.encoding().feature_indices) throw refuse("is not the index of a feature");
    Table table{.has_header = encoder.encoding().has_header};
    for (const ColumnEncoding& column : encoder.encoding().columns) {
      table.columns.push_back({column.name});
    }
    const auto block = std::ranges::find(encoder.blocks(), table.find(name), &TermBlock::source);
    if (block == encoder.blocks().end() || block->count == 0) throw refuse("is not a feature");
    if (!is_one_feature(*block)) throw refuse("is text; name one word of it, as COLUMN:WORD");
    term = block->first;
  }
  Feature feature = feature_at(encoder, *term);
  if (std::ssize(feature.levels) <= kMostLevels) return feature;
  throw refuse(fmt::format("has more than the {} levels that an axis can show", kMostLevels));
}

// For a model without weights: each term's share of variance between classes, summed over levels.
Vector separations_of(const Census& census) {
  Vector sums(census.starts.size() - 1);
  for (std::size_t term = 0; term < sums.size() && !census.separations.empty(); ++term) {
    const bool levels = census.starts[term + 1] - census.starts[term] > 1;
    for (Index slot = census.starts[term]; slot < census.starts[term + 1]; ++slot) {
      sums[term] += census.separations[slot] * (levels ? 1 - census.means[slot] : 1);
    }
  }
  return sums;
}

// The variance that each feature gives the scores, in the place of its first term.
Vector score_variances(const TrainedModel& model, const Encoder& encoder, const Census& census) {
  const Coefficients& coefficients = *model.predictor->coefficients();
  const Index columns = coefficients.columns();
  const Index outputs = model.classes.empty() ? 1 : coefficients.outputs();
  // What all classes' scores have in common changes no probability.
  const Vector common = outputs > 1 ? mean_weights(coefficients) : Vector(columns);
  Vector variances(columns);
  for (Index k = 0; k < outputs; ++k) {
    const auto weight = [&](Index term) {
      return coefficients.weights[k * columns + term] - common[term];
    };
    for (const TermBlock& block : encoder.blocks()) {
      const bool spread = block.levels > 0 && encoder.encoding().form != Form::codes;
      double mean = 0;
      for (Index term = block.first; term < block.first + block.count && spread; ++term) {
        variances[block.first] += weight(term) * weight(term) * census.means[term];
        mean += weight(term) * census.means[term];
      }
      if (spread && block.count > 0) variances[block.first] -= mean * mean;
      for (Index term = block.first; term < block.first + block.count && !spread; ++term) {
        const double effect = weight(term) * census.deviations[term];
        variances[term] += effect * effect;
      }
    }
  }
  return variances;
}

}  // namespace

Vector mean_weights(const Coefficients& coefficients) {
  Vector means(coefficients.columns());
  for (Index k = 0; k < coefficients.outputs(); ++k) {
    add_to(means, ConstSpan(coefficients.weights).subspan(k * means.size(), means.size()));
  }
  for (double& sum : means) sum /= static_cast<double>(coefficients.outputs());
  return means;
}

double Feature::value_in(const MatrixView& x, Index row) const {
  double value = 0;
  bool missing = false;
  const auto see = [&](Index /*row*/, Index term, double entry) {
    if (term < first || term >= first + count || entry == 0) return;
    if (marks_missing && term == first + count - 1) {
      missing = true;
    } else {
      value += first_level < 0 ? entry : static_cast<double>(first_level + term - first);
    }
  };
  if (x.is_sparse()) kernels::for_each_entry(x, {row, 1}, see);
  for (Index term = first; term < first + count && !x.is_sparse(); ++term) {
    see(row, term, kernels::element(x, row, term));
  }
  return missing ? std::numeric_limits<double>::quiet_NaN() : value;
}

Feature find_feature(const TrainedModel& model, const std::string& name) {
  return find_feature(encoder_of(model), name);
}

std::vector<Feature> find_features(const Encoder& encoder, const Texts& names) {
  std::vector<Feature> features;
  for (const std::string& name : names) features.push_back(find_feature(encoder, name));
  if (features.size() == 2 && features[0].first == features[1].first) {
    throw OptionError("--plot names one feature twice");
  }
  return features;
}

std::vector<Feature> choose_features(const TrainedModel& model, const Census& census,
                                     const Texts& names) {
  const Encoder encoder = encoder_of(model);
  std::vector<Feature> features = find_features(encoder, names);
  if (!names.empty()) return features;

  const Vector strengths = model.predictor->coefficients() != nullptr
                               ? score_variances(model, encoder, census)
                               : separations_of(census);
  std::vector<std::pair<double, Index>> ranked;
  for (const TermBlock& block : encoder.blocks()) {
    if (block.levels > kMostLevelsUnasked || block.levels == 1) continue;
    const Index step = is_one_feature(block) ? block.count : 1;
    for (Index term = block.first; term < block.first + block.count; term += step) {
      ranked.emplace_back(std::isnan(strengths[term]) ? 0 : -strengths[term], term);
    }
  }
  const Index count = std::min<Index>(std::ssize(ranked), 2);
  std::ranges::partial_sort(ranked, ranked.begin() + count);
  for (Index at = 0; at < count; ++at) features.push_back(feature_at(encoder, ranked[at].second));
  // Levels have more room for their names on the upright axis.
  if (count == 2 && features[0].levels.size() > features[1].levels.size()) {
    std::swap(features[0], features[1]);
  }
  return features;
}

}  // namespace ogive::html
