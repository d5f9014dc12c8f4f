// Losses of a block's scores, and their derivatives. Every array has the stride `kBlockStride`, and
// every count is a multiple of `kPadding`. Results are within a few units in the last place at any
// finite score.
#pragma once

#include "kernels/block.h"

namespace ogive::kernels {

struct LossBlock {
  Index count = 0;
  Index outputs = 1;
  /// Whether a further class has the score 0.
  bool reference = false;
  const double* scores = nullptr;
  /// With `classes`, each row's label; without, a target for each output.
  const double* targets = nullptr;
  /// The label that each output scores.
  const double* classes = nullptr;
  /// Null means ones.
  const double* weights = nullptr;

  /// The weighted loss's derivative by each score, and optionally its second derivative.
  double* slopes = nullptr;
  double* curvatures = nullptr;
  /// Softmax only, and needed there: each output's probability.
  double* probabilities = nullptr;
};

/// Each returns the weighted sum of its loss, which is not finite if a score is not.
/// log(1 + exp(s)) - y s, for one output.
double logistic_loss(const LossBlock& block);
/// log(sum_k exp(s_k)) - sum_k y_k s_k.
double softmax_loss(const LossBlock& block);
/// sum_k (s_k - y_k)^2 / 2.
double squared_loss(const LossBlock& block);

/// Replace each row's scores by probabilities, or by their logarithms. A score may be minus
/// infinity, unless all of its row's are.
void softmax(double* scores, Index outputs, Index count);
void log_softmax(double* scores, Index outputs, Index count);

}  // namespace ogive::kernels
