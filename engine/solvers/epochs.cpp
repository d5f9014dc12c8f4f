#include "engine/solvers/epochs.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "engine/runtime/random.h"

namespace ogive {
namespace {

// Smaller batches make more progress for each row, and larger ones cost less for each.
constexpr Index kBatchRows = 16;
// Averaging divides the progress in flat directions among the parts, so they must be long.
constexpr Index kPartRows = 12'000;
constexpr Index kLeastSplitRows = 2000;
constexpr Index kStripeRows = 128;

}  // namespace

struct Epochs::Walker {
  std::unique_ptr<MiniBatch> batch;
  Vector x;
  Vector gradient;
  Vector anchor_gradient;
  std::vector<Index> order = {};
};

Epochs::Epochs(const Run& run)
    : run_(run),
      batches_(run.objective.batches()),
      rows_(batches_->data().shape().rows),
      batch_rows_(std::min(
          rows_, run.options.batch_size.value_or(std::clamp<Index>(rows_ / 16, 1, kBatchRows)))),
      stripe_rows_(std::max(std::min(kStripeRows, rows_), 4 * batch_rows_)),
      steps_(run.point.x.size(), run.options.step.value_or(0)) {
  const Index own = batches_->data().own_rows();
  const Index wanted = std::max<Index>(own / kPartRows, own >= kLeastSplitRows ? 2 : 1);
  parts_ = static_cast<Index>(std::bit_floor(
      static_cast<std::uint64_t>(std::clamp<Index>(own / stripe_rows_ / 4, 1, wanted))));
}

// Scales each parameter by the curvature of one row that touches it. A batch then curves by
// about its size times the whole's largest eigenvalue, plus the parameters that a row touches.
void Epochs::scale_steps() {
  if (run_.options.step) return;
  const Vector& touches = batches_->touches();
  diagonal_ = run_.objective.hessian_diagonal(run_.point);
  double touched = 0;
  Vector direction(steps_.size());
  Random random(0);
  for (std::size_t at = 0; at < steps_.size(); ++at) {
    steps_[at] = diagonal_[at] > 0 ? touches[at] / diagonal_[at] : 0;
    touched += touches[at];
    direction[at] = std::sqrt(steps_[at]) * random.uniform();
  }
  double largest = 0;
  for (int count = 0; count < 4; ++count) {
    const Vector image = run_.objective.hessian_times(run_.point, direction);
    const double bend = run_.algebra.dot(direction, image);
    for (std::size_t at = 0; at < steps_.size(); ++at) direction[at] = steps_[at] * image[at];
    largest = std::abs(run_.algebra.dot(direction, image) / bend);
    if (!(largest > 0)) largest = touched;
    for (double& entry : direction) entry /= largest;
  }
  const auto rows = static_cast<double>(rows_);
  const double curvature = (static_cast<double>(batch_rows_) * largest + touched) / rows;
  for (double& step : steps_) step /= curvature;
}

Vector Epochs::move(const Vector& from, double rate, bool anchored) {
  const auto seed = static_cast<Index>(Random(run_.options.seed, count_++)());
  const Index size = std::ssize(from);
  // A rank's walks weigh as much as its rows do.
  const double share = static_cast<double>(batches_->data().own_rows()) /
                       static_cast<double>(rows_) / static_cast<double>(parts_);
  const auto walk_part = [&](Span walk, const PartVisit& visit) {
    Walker walker{batches_->make_batch(), from, Vector(size), Vector(anchored ? size : 0)};
    visit([&](const Shard& shard) { walk_through(shard, seed, rate, walker); });
    for (Index at = 0; at < size; ++at) walk[at] = share * (walker.x[at] - from[at]);
  };
  const double row_cost = 4 * run_.objective.cost(Detail::none) / static_cast<double>(rows_);
  Vector total =
      batches_->data().dealt(stripe_rows_, seed).reduce_parts(size, row_cost, parts_, walk_part);
  for (Index at = 0; at < size; ++at) {
    // Only the prior acts on a parameter that no row touches.
    if (batches_->touches()[at] == 0 && !diagonal_.empty() && diagonal_[at] > 0) {
      total[at] = run_.point.x[at] - run_.point.gradient[at] / diagonal_[at] - from[at];
    }
  }
  run_.objective.normalise(total);
  return total;
}

void Epochs::walk_through(const Shard& shard, Index seed, double rate, Walker& walker) const {
  std::vector<Index>& order = walker.order;
  order.resize(shard.rows.count);
  for (Index at = 0; at < shard.rows.count; ++at) order[at] = shard.rows[at];
  Random(seed, shard.origin + order[0]).shuffle(order);
  MiniBatch& batch = *walker.batch;
  const bool anchored = !walker.anchor_gradient.empty();
  for (Index first = 0; first < shard.rows.count; first += batch_rows_) {
    batch.select(
        {shard, {0, std::min(batch_rows_, shard.rows.count - first), &order[first]}, shard.origin});
    batch.add_gradient(walker.x, walker.gradient);
    if (anchored) batch.add_gradient(run_.point.x, walker.anchor_gradient);
    for (std::size_t entry = 0; entry < batch.touched.size(); ++entry) {
      const Index at = batch.touched[entry];
      double slope = std::exchange(walker.gradient[at], 0);
      if (anchored) {
        slope += batch.shares[entry] * run_.point.gradient[at] -
                 std::exchange(walker.anchor_gradient[at], 0);
      }
      walker.x[at] -= rate * steps_[at] * slope;
    }
  }
}

}  // namespace ogive
