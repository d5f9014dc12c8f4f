#include <algorithm>
#include <atomic>
#include <cmath>

#include "engine/models/bayes/batches.h"
#include "engine/models/bayes/model_parts.h"
#include "engine/models/prediction.h"
#include "kernels/row_losses.h"
#include "kernels/vectors.h"

namespace ogive {
namespace {

using bayes::ScoreBlock;

// Gives the class priors to each row that no class can have, and returns their number.
Index rescue_impossible_rows(const bayes::Product& product, ScoreBlock& block) {
  double squares = 0;
  for (Index k = 0; k < product.classes(); ++k) {
    squares += kernels::dot(&block.at(k, 0), &block.at(k, 0), block.rows.count);
  }
  if (std::isfinite(squares)) return 0;
  ClassParameters prior;
  product.factors().front()->describe(prior);
  Index rescued = 0;
  for (Index row = 0; row < block.rows.count; ++row) {
    bool possible = false;
    for (Index k = 0; k < product.classes(); ++k) {
      // NaN and infinity come only from a value so far out that its square overflows.
      if (!std::isfinite(block.at(k, row))) block.at(k, row) = bayes::kLogZero;
      possible |= block.at(k, row) > bayes::kLogZero;
    }
    for (Index k = 0; k < product.classes() && !possible; ++k) {
      block.at(k, row) = prior.log_probabilities[k];
    }
    rescued += possible ? 0 : 1;
  }
  return rescued;
}

BayesSurprises for_each_block(const BayesState& state, const bayes::Product& product,
                              const MatrixView& x, const RuntimeOptions& runtime, bool relative,
                              const std::function<void(ScoreBlock&)>& use) {
  check_features(x, state.layout.columns());
  const Executor executor(runtime);
  const Dataset data({.features = x}, executor.alone());
  std::atomic<Index> unseen = 0;
  std::atomic<Index> impossible = 0;
  const double cost =
      static_cast<double>(product.classes()) * bayes::nanoseconds_per_row(state, data.shape());
  data.for_each(cost, [&](const Shard& shard) {
    Buffer<double> scores(product.classes() * kernels::kBlockStride);
    for (Index first = 0; first < shard.rows.count; first += kernels::kBlockRows) {
      ScoreBlock block{shard.part(first, std::min(kernels::kBlockRows, shard.rows.count - first)),
                       scores.data(), relative};
      product.score(block);
      const Index rescued = relative ? rescue_impossible_rows(product, block) : 0;
      if (rescued > 0) impossible += rescued;
      if (block.unseen_values > 0) unseen += block.unseen_values;
      use(block);
    }
  });
  return {unseen, impossible};
}

using Transform = void (*)(double* scores, Index outputs, Index count);

auto writer(Index classes, Transform transform, OutputView out) {
  return [=](ScoreBlock& block) {
    const Index rows = block.rows.count;
    if (transform != nullptr)
      transform(block.scores, classes, kernels::round_up(rows, kernels::kPadding));
    write_block(block.scores, classes, block.rows, out);
  };
}

}  // namespace

BayesSurprises BayesModel::write_joint_log_probabilities(const MatrixView& x, OutputView out,
                                                         const RuntimeOptions& runtime) const {
  return for_each_block(state(), parts_->product, x, runtime, false,
                        writer(class_count(), nullptr, out));
}

BayesSurprises BayesModel::write_probabilities(const MatrixView& x, OutputView out,
                                               const RuntimeOptions& runtime) const {
  return for_each_block(state(), parts_->product, x, runtime, true,
                        writer(class_count(), kernels::softmax, out));
}

BayesSurprises BayesModel::write_log_probabilities(const MatrixView& x, OutputView out,
                                                   const RuntimeOptions& runtime) const {
  return for_each_block(state(), parts_->product, x, runtime, true,
                        writer(class_count(), kernels::log_softmax, out));
}

BayesSurprises BayesModel::write_class_positions(const MatrixView& x, std::span<Index> out,
                                                 const RuntimeOptions& runtime) const {
  check_room(out, x.rows);
  return for_each_block(state(), parts_->product, x, runtime, true, [&](ScoreBlock& block) {
    write_best_classes(block.scores, class_count(), block.rows, out);
  });
}

Vector BayesModel::predict(const MatrixView& x, const RuntimeOptions& runtime) const {
  Buffer<Index> positions(std::max<Index>(x.rows, 0));
  write_class_positions(x, positions, runtime);
  return labels_at(positions, classes());
}

}  // namespace ogive
