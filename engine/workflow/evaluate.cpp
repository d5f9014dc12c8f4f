// A trained model's metrics, in memory that grows with the rows times the classes only where the
// AUC needs that.
#include <ogive/predict.h>
#include <ogive/stream.h>

#include <algorithm>
#include <cmath>

#include "engine/data/owned_matrix.h"
#include "engine/io/batches.h"
#include "engine/runtime/memory_limit.h"
#include "engine/table/cells.h"
#include "engine/workflow/slices.h"
#include "kernels/rows.h"

namespace ogive {
namespace {

// What the metrics need of the rows seen so far.
class KeptScores {
 public:
  KeptScores(const TrainedModel& model, const RuntimeOptions& runtime, bool detailed)
      : model_(model),
        runtime_(runtime),
        detailed_(detailed &&
                  std::ssize(model.classes) <= ClassificationMetrics::kMostConfusionClasses) {}

  /// Whether two scores of each row are enough.
  [[nodiscard]] bool keeps_pairs() const {
    return !detailed_ && model_.classes.size() > 2 && !model_.options.fractional_labels;
  }

  void add_scores(const EncodedTable& rows) {
    const Predictor& predictor = *model_.predictor;
    const Index outputs = predictor.outputs();
    double* const scores = scores_.add_dense_rows(rows.x.rows, outputs);
    (predictor.*(model_.classes.empty() ? &Predictor::predict : &Predictor::predict_logarithms))(
        rows.x, {scores, outputs, 1}, {rows.offsets, runtime_});
  }

  /// Keeps the best score and that of the label, which is the first if it won and else the second.
  /// Accuracy and likelihood are those of this problem of two classes.
  void add_pairs(const EncodedTable& rows) {
    const Index classes = model_.predictor->outputs();
    slice_.resize(rows.x.rows * classes);
    model_.predictor->predict_logarithms(rows.x, {slice_.data(), classes, 1},
                                         {rows.offsets, runtime_});
    double* const pairs = scores_.add_dense_rows(rows.x.rows, 2);
    double* const sides = labels_.add_dense_rows(rows.x.rows, 1);
    const auto reduce = [&](Index /*part*/, Index first, Index count) {
      for (Index row = first; row < first + count; ++row) {
        const double* const scores = &slice_[row * classes];
        const double* const best = std::max_element(scores, scores + classes);
        const double label = kernels::element(rows.y, row);
        // The metrics refuse any other, unless its row has no weight.
        const bool valid =
            label >= 0 && label < static_cast<double>(classes) && label == std::floor(label);
        const double* const own = scores + (valid ? static_cast<Index>(label) : 0);
        pairs[2 * row] = *best;
        pairs[2 * row + 1] = *own;
        sides[row] = !valid ? -1 : own == best ? 0 : 1;
      }
    };
    RowParts(rows.x.rows, classes).for_each_block(Executor(runtime_), reduce);
  }

  /// For rows from the encoder, which will be gone when the metrics are found.
  void add_batch(const EncodedTable& rows) {
    keeps_pairs() ? add_pairs(rows) : add_scores(rows);
    if (!keeps_pairs()) append(rows.y, labels_);
    append(rows.weights, weights_);
  }

  /// `rows` gives the labels and weights that were not kept.
  [[nodiscard]] Metrics metrics(const EncodedTable& rows = {}) const {
    const auto either = [](const OwnedMatrix& kept, const MatrixView& given) {
      return kept.columns > 0 ? kept.view() : given;
    };
    const MetricOptions options{.row_weights = either(weights_, rows.weights),
                                .fractional_labels = model_.options.fractional_labels,
                                .detailed = detailed_,
                                .runtime = runtime_};
    const MatrixView labels = either(labels_, rows.y);
    if (model_.classes.empty()) return regression_metrics(scores_.view(), labels, options);
    return classification_metrics(scores_.view(), labels, options);
  }

 private:
  // The encoder writes float64, row after row.
  static void append(const MatrixView& rows, OwnedMatrix& matrix) {
    if (rows.absent()) return;
    std::copy_n(static_cast<const double*>(rows.values), rows.rows * rows.columns,
                matrix.add_dense_rows(rows.rows, rows.columns));
  }

  const TrainedModel& model_;
  const RuntimeOptions& runtime_;
  bool detailed_;
  OwnedMatrix scores_;
  OwnedMatrix labels_;
  OwnedMatrix weights_;
  Buffer<double> slice_;
};

}  // namespace

Metrics evaluate(const TrainedModel& model, const EncodedTable& rows, const RuntimeOptions& runtime,
                 bool detailed) {
  KeptScores kept(model, runtime, detailed);
  // Labels of another shape are left for the metrics to refuse.
  const MatrixView& y = rows.y;
  if (kept.keeps_pairs() && y.rows == rows.x.rows && (y.rows == 0 || y.columns == 1) &&
      !y.is_sparse()) {
    for_each_slice(model, rows, [&](const EncodedTable& slice) {
      kept.add_pairs(slice);
      return true;
    });
  } else {
    kept.add_scores(rows);
  }
  return kept.metrics(rows);
}

// The AUC ranks all the rows, so their scores are kept: past the limit, in temporary files.
Metrics evaluate_files(const TrainedModel& model, const std::vector<std::string>& paths,
                       Notes& notes, const ReadOptions& options,
                       const std::vector<std::string>& label_columns) {
  const auto limit = limit_memory(std::min(memory_bytes(options), kPassingMemory));
  KeptScores kept(model, options.runtime, /*detailed=*/true);
  const auto keep = [&](const EncodedTable& rows) {
    kept.add_batch(rows);
    return true;
  };
  const Notes met = for_each_batch(model, paths, Labels::required, keep, options, label_columns);
  notes.insert(notes.end(), met.begin(), met.end());
  return kept.metrics();
}

}  // namespace ogive
