#include "engine/report/html/sample.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/data/owned_matrix.h"
#include "engine/data/row_values.h"
#include "engine/models/bayes/survey.h"
#include "engine/runtime/random.h"

namespace ogive::html {
namespace {

// With this many, a curve is off by less than the width of its line.
constexpr double kMostSampleRows = 200'000;
constexpr double kLeastSampleRows = 100;
// Every prediction is sorted once.
constexpr double kMostNumbers = 1.2e6;
constexpr double kMostNanoseconds = 1.5e8;
// Rows are copied side by side to be predicted, about this many features at a time.
constexpr double kBatchEntries = 1 << 19;
constexpr double kLeastDrawnOfClass = 15;
constexpr Index kSampleSeed = 2;

OwnedMatrix copy_rows(const MatrixView& matrix, kernels::RowSet rows) {
  OwnedMatrix copy{rows.count, matrix.columns};
  if (matrix.is_sparse()) {
    copy.starts.assign(rows.count + 1, 0);
    kernels::for_each_entry(matrix, rows, [&](Index row, Index column, double value) {
      ++copy.starts[row + 1];
      copy.indices.push_back(static_cast<std::int32_t>(column));
      copy.values.push_back(value);
    });
    std::partial_sum(copy.starts.begin(), copy.starts.end(), copy.starts.begin());
    return copy;
  }
  copy.values.resize(rows.count * matrix.columns);
  for (Index row = 0; row < rows.count; ++row) {
    MatrixView across = matrix;
    across.row_stride = std::exchange(across.column_stride, matrix.row_stride);
    kernels::gather(across, rows[row], {0, matrix.columns},
                    copy.values.data() + row * copy.columns);
  }
  return copy;
}

// A partial result is a count of numbers, and then those.
void append(Span result, ConstSpan numbers) {
  const auto used = static_cast<std::size_t>(result[0]);
  const std::size_t count = std::min(numbers.size(), result.size() - 1 - used);
  std::ranges::copy(numbers.first(count), result.subspan(1 + used).begin());
  result[0] += static_cast<double>(count);
}

void add_records(const TrainedModel& model, const Shard& shard, ConstSpan weights,
                 const std::vector<Feature>& features, const Sample& form, Span result) {
  const OwnedMatrix x = copy_rows(shard.features, shard.rows);
  const OwnedMatrix offsets = copy_rows(shard.offsets, shard.rows);
  Vector records(shard.rows.count * form.stride());
  const OutputView out{records.data() + Sample::kFirstLabel + form.targets, form.stride(), 1};
  write_predictions(model, x.view(), shard.offsets.absent() ? MatrixView() : offsets.view(), out);
  for (Index at = 0; at < shard.rows.count; ++at) {
    const Span record = Span(records).subspan(at * form.stride(), form.stride());
    record[0] = weights[at];
    for (Index axis = 0; axis < std::ssize(features); ++axis) {
      record[1 + axis] = features[axis].value_in(x.view(), at);
    }
    for (Index k = 0; k < form.targets; ++k) {
      record[Sample::kFirstLabel + k] = kernels::element(shard.targets, shard.rows[at], k);
    }
    if (!model.options.fractional_labels) append(result, record);
    for (Index k = 0; k < form.outputs && model.options.fractional_labels; ++k) {
      const double share = class_share(shard, shard.rows[at], k);
      record[0] = weights[at] * share;
      record[Sample::kFirstLabel] = static_cast<double>(k);
      if (share > 0) append(result, record);
    }
  }
}

// Chance has left each class a little too heavy or too light.
void match_weights(const Census& census, Sample& sample) {
  Vector found(census.weights.size());
  const auto class_of = [&](Index at) { return found.size() > 1 ? sample.class_of(at) : 0; };
  for (Index at = 0; at < sample.size(); ++at) found[class_of(at)] += sample.weight(at);
  for (Index at = 0; at < sample.size(); ++at) {
    sample.records[at * sample.stride()] *= census.weights[class_of(at)] / found[class_of(at)];
  }
}

}  // namespace

std::vector<Index> Sample::to_draw(Index most, bool by_class) const {
  Vector weights(by_class ? outputs : 1);
  for (Index at = 0; at < size(); ++at) weights[by_class ? class_of(at) : 0] += weight(at);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  const double least = std::min(
      kLeastDrawnOfClass, static_cast<double>(most) / 2 / static_cast<double>(weights.size()));
  Random random(kSampleSeed + 1);
  std::vector<Index> drawn;
  for (Index at = 0; at < size(); ++at) {
    const double rate =
        std::max(static_cast<double>(most) / total, least / weights[by_class ? class_of(at) : 0]);
    if (size() <= most || random.uniform() < rate * weight(at)) drawn.push_back(at);
  }
  random.shuffle(drawn);
  return drawn;
}

void write_predictions(const TrainedModel& model, const MatrixView& x, const MatrixView& offsets,
                       OutputView out) {
  const PredictOptions options{offsets, {.threads = 1}};
  if (model.classes.empty()) return model.predictor->predict(x, out, options);
  model.predictor->predict_logarithms(x, out, options);
}

double prediction_nanoseconds(const TrainedModel& model, double entries) {
  const BayesModel* bayes = model.predictor->bayes();
  const bool full = bayes != nullptr && bayes::has_full_covariance(bayes->state().options);
  const double each = entries * (full ? 1 + entries / 16 : 1) + 10;
  return 4 * entries + each * static_cast<double>(model.predictor->outputs());
}

Sample take_sample(const TrainedModel& model, const Dataset& data, const Census& census,
                   const std::vector<Feature>& features, double effort) {
  const Index outputs = model.predictor->outputs();
  const double rows = std::accumulate(census.rows.begin(), census.rows.end(), 0.0);
  const double weight = std::accumulate(census.weights.begin(), census.weights.end(), 0.0);
  Sample sample{.targets = model.classes.empty() ? outputs : 1,
                .outputs = outputs,
                .source_rows = static_cast<Index>(rows)};
  const Index numbers = sample.stride() * (model.options.fractional_labels ? outputs : 1);
  const double entries = data.shape().entries_per_row();
  const double cost = prediction_nanoseconds(model, entries);
  const double wanted =
      std::max(kLeastSampleRows,
               effort * std::min({kMostSampleRows, kMostNumbers / static_cast<double>(numbers),
                                  kMostNanoseconds / cost}));
  sample.complete = rows <= wanted;

  // The chance of a row, for each unit of its weight. Half the sample is shared out equally.
  Vector rates;
  for (std::size_t k = 0; k < census.rows.size(); ++k) {
    const double equal = 1 / static_cast<double>(census.rows.size());
    const double quota = wanted * (equal + census.weights[k] / weight) / 2;
    rates.push_back(sample.complete || census.rows[k] <= quota ? HUGE_VAL
                                                               : quota / census.weights[k]);
  }
  const auto kernel = [&](const Shard& shard, Span result) {
    std::vector<Index> picks;
    Vector weights;
    const auto flush = [&] {
      const Shard picked{shard, {0, std::ssize(picks), picks.data()}, shard.origin};
      if (!picks.empty()) add_records(model, picked, weights, features, sample, result);
      picks.clear();
      weights.clear();
    };
    for_each_labelled_row(model, shard, [&](Index row, Index label, double own) {
      const double chance = std::min(1.0, rates[label] * own);
      if (Random(kSampleSeed, shard.origin + row).uniform() >= chance) return;
      picks.push_back(row);
      weights.push_back(own / chance);
      if (static_cast<double>(picks.size()) * (entries + 16) > kBatchEntries) flush();
    });
    flush();
  };
  const auto room = static_cast<Index>(std::min(rows, wanted + 8 * std::sqrt(wanted)));
  sample.records =
      data.reduce({.size = 1 + room * numbers,
                   .nanoseconds_per_row = 5 + cost * std::min(1.0, wanted / rows),
                   .kernel = kernel,
                   .merge = [](Span earlier, ConstSpan later) {
                     append(earlier, later.subspan(1, static_cast<std::size_t>(later[0])));
                   }});
  sample.records.resize(1 + static_cast<std::size_t>(sample.records[0]));
  sample.records.erase(sample.records.begin());
  if (!sample.complete) match_weights(census, sample);
  return sample;
}

}  // namespace ogive::html
