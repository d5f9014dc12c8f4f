#include "engine/objectives/regression/row_loss.h"

#include <algorithm>
#include <cmath>

#include "engine/data/row_values.h"

namespace ogive::regression {

using kernels::kBlockStride;

RowLoss::RowLoss(const Problem& problem)
    : likelihood_(problem.likelihood),
      outputs_(problem.terms.outputs),
      softmax_(likelihood_.loss == Loss::softmax),
      has_labels_(likelihood_.loss != Loss::squared && !likelihood_.fractional),
      storage_((1 + 3 * outputs_) * kBlockStride),
      weights_(storage_.data()),
      targets_(weights_ + kBlockStride),
      curvatures_(targets_ + outputs_ * kBlockStride),
      probabilities_(curvatures_ + outputs_ * kBlockStride) {
  for (Index k = 0; has_labels_ && k < outputs_; ++k) {
    output_classes_.push_back(likelihood_.classes[likelihood_.class_of(k)]);
  }
}

kernels::LossBlock RowLoss::prepare(const Shard& shard, const kernels::Block& block,
                                    bool with_curvatures) {
  const Index count = block.rows.count;
  const Index padded = kernels::round_up(count, kernels::kPadding);
  if (!shard.offsets.absent()) add_offsets(shard, block);
  const MatrixView& targets = shard.targets;
  const bool in_place = targets.type == Type::float64 && targets.columns == 1 &&
                        targets.row_stride == 1 && block.rows.picks == nullptr && padded == count &&
                        likelihood_.class_weights.empty();
  if (!in_place) gather_targets(shard, block.rows);
  // Blocks come in order, too far apart in time for the processor to notice.
  for (Index row = count; row < 2 * count && in_place; row += kernels::kPadding)
    __builtin_prefetch(static_cast<const double*>(targets.values) + block.rows.first + row);
  weighted_ = !shard.weights.absent() || !likelihood_.class_weights.empty() || padded > count;
  if (weighted_) {
    std::fill(weights_ + count, weights_ + padded, 0.0);
    gather_weights(shard, block.rows, weights_);
    if (!likelihood_.class_weights.empty()) weigh_classes(shard, block.rows);
  }
  return {.count = padded,
          .outputs = outputs_,
          .reference = likelihood_.reference.has_value(),
          .scores = block.scores,
          .targets =
              in_place ? static_cast<const double*>(targets.values) + block.rows.first : targets_,
          .classes = has_labels_ ? output_classes_.data() : nullptr,
          .weights = weighted_ ? weights_ : nullptr,
          .slopes = block.factors,
          .curvatures = with_curvatures ? curvatures_ : nullptr,
          .probabilities = probabilities_};
}

double RowLoss::evaluate(const Shard& shard, const kernels::Block& block, bool with_curvatures) {
  const kernels::LossBlock job = prepare(shard, block, with_curvatures);
  if (likelihood_.loss == Loss::squared) return kernels::squared_loss(job);
  return softmax_ ? kernels::softmax_loss(job) : kernels::logistic_loss(job);
}

void RowLoss::guard(const kernels::Block& block) {
  // The furthest that a row, alone, then moves its score.
  constexpr double kLongestMove = 3;
  for (Index first = 0; first < outputs_ * kBlockStride; first += kBlockStride) {
    for (Index at = first; at < first + block.rows.count; ++at) {
      curvatures_[at] = std::max(curvatures_[at], std::abs(block.factors[at]) * (1 / kLongestMove));
    }
  }
}

// Among several classes, offsets have a column for the reference class too.
void RowLoss::add_offsets(const Shard& shard, const kernels::Block& block) {
  const auto add = [&](Index column, double sign, Index output) {
    kernels::gather(shard.offsets, column, block.rows, targets_);
    for (Index row = 0; row < block.rows.count; ++row) {
      block.scores[output * kBlockStride + row] += sign * targets_[row];
    }
  };
  for (Index k = 0; k < outputs_; ++k) {
    add(softmax_ ? likelihood_.class_of(k) : k, 1, k);
    if (softmax_ && likelihood_.reference) add(*likelihood_.reference, -1, k);
  }
}

void RowLoss::gather_targets(const Shard& shard, kernels::RowSet rows) {
  const Index padded = kernels::round_up(rows.count, kernels::kPadding);
  for (Index k = 0; k < (has_labels_ ? 1 : outputs_); ++k) {
    double* const targets = targets_ + k * kBlockStride;
    kernels::gather(shard.targets, shard.targets.columns > 1 ? likelihood_.class_of(k) : 0, rows,
                    targets);
    std::fill(targets + rows.count, targets + padded, 0.0);
  }
  // Stored probabilities add up to 1 only roughly, and the kernels count on it.
  for (Index row = 0; row < rows.count && softmax_ && !has_labels_; ++row) {
    double total = 0;
    for (Index column = 0; column < shard.targets.columns; ++column) {
      total += kernels::element(shard.targets, rows[row], column);
    }
    for (Index k = 0; k < outputs_; ++k) targets_[k * kBlockStride + row] /= total;
  }
}

void RowLoss::weigh_classes(const Shard& shard, kernels::RowSet rows) {
  const Vector& class_weights = likelihood_.class_weights;
  for (Index row = 0; row < rows.count; ++row) {
    if (has_labels_) {
      weights_[row] *= class_weights[position_of(targets_[row], likelihood_.classes)];
      continue;
    }
    // A fractional row is one row of each class, so both its weight and its shares change.
    double total = 0;
    double shares = 0;
    for (Index k = 0; k < std::ssize(class_weights); ++k) {
      const double share = class_share(shard, rows[row], k);
      total += class_weights[k] * share;
      shares += share;
    }
    if (softmax_) total /= shares;
    weights_[row] *= total;
    for (Index k = 0; k < outputs_ && total > 0; ++k) {
      targets_[k * kBlockStride + row] *= class_weights[likelihood_.class_of(k)] / total;
    }
  }
}

}  // namespace ogive::regression
