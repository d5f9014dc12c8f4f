// The conditional likelihood's gradient is the joint likelihood's under the labels, less the joint
// likelihood's with each row shared among the classes by its posterior. So weight x (1 - posterior)
// of a row's own class is missed, and weight x posterior of every other is mistaken.
#include <algorithm>
#include <cmath>

#include "engine/models/bayes/problem.h"
#include "kernels/row_losses.h"

namespace ogive::bayes {

double gather_errors(const Product& model, const Batch& batch, Span missed, Span mistaken) {
  const Index classes = model.classes();
  const Index rows = batch.rows.count;
  Buffer<double> scores(classes * kernels::kBlockStride);
  Buffer<double> shares(classes * rows, 0.0);
  Vector misses(rows);
  double loss = 0;
  for (Index first = 0; first < rows; first += kernels::kBlockRows) {
    const Index count = std::min(kernels::kBlockRows, rows - first);
    const auto add_run = [&](Index begin, Index length) {
      ScoreBlock block{batch.part(begin, length), scores.data()};
      model.score(block);
      kernels::log_softmax(block.scores, classes, kernels::round_up(length, kernels::kPadding));
      for (Index row = 0; row < length; ++row) {
        const Index at = begin + row;
        loss -= batch.weight(at) * block.at(batch.classes[at], row);
        for (Index k = 0; k < classes; ++k) {
          if (k == batch.classes[at]) continue;
          shares[k * rows + at] = batch.weight(at) * std::exp(block.at(k, row));
          misses[at] += shares[k * rows + at];
        }
      }
    };
    // A row of weight 0 may hold anything, so only the runs between such rows are scored.
    for (Index begin = first, end = first; begin < first + count; begin = ++end) {
      while (end < first + count && batch.weight(end) > 0) ++end;
      if (end > begin) add_run(begin, end - begin);
    }
  }
  if (!std::isfinite(loss)) return -kLogZero;

  const auto gather = [&](const std::int32_t* labels, const double* weights, Span statistics) {
    Vector totals(classes);
    for (Index row = 0; row < rows; ++row) totals[labels[row]] += weights[row];
    model.gather_expected({batch, labels, weights, totals}, statistics);
  };
  gather(batch.classes, misses.data(), missed);
  for (Index k = 0; k < classes; ++k) {
    gather(std::vector(rows, static_cast<std::int32_t>(k)).data(), &shares[k * rows], mistaken);
  }
  return loss;
}

}  // namespace ogive::bayes
