#include "engine/models/bayes/gaussian_common.h"

#include <algorithm>
#include <numeric>

#include "engine/models/bayes/linear_scores.h"
#include "kernels/gaussian_scores.h"
#include "kernels/vectors.h"

namespace ogive::bayes {

void Spread::complete() {
  centre = total_variances = pooled_variances = Vector(width);
  for (Index slot = 0; slot < width; ++slot) {
    double weight = 0;
    double within = 0;
    double between = 0;
    for (Index at = slot; at < std::ssize(weights); at += width) {
      if (weights[at] <= 0) continue;
      const double gap = means[at] - centre[slot];
      const double share = weights[at] / (weight + weights[at]);
      between += weight > 0 ? gap * gap * weight * share : 0;
      centre[slot] += gap * share;
      within += weights[at] * variances[at];
      weight += weights[at];
    }
    if (weight == 0) continue;
    total_variances[slot] = (within + between) / weight;
    pooled_variances[slot] = (within > 0 ? within : between) / weight;
    for (Index at = slot; at < std::ssize(weights); at += width) {
      if (weights[at] > 0) continue;
      means[at] = centre[slot];
      variances[at] = within / weight;
    }
  }
}

void shrink_variances(ShrinkTarget target, double amount, Span variances) {
  if (target == ShrinkTarget::diagonal) return;
  const double mean = std::accumulate(variances.begin(), variances.end(), 0.0) /
                      static_cast<double>(variances.size());
  const double goal = target == ShrinkTarget::identity ? 1 : mean;
  for (double& variance : variances) variance = (1 - amount) * variance + amount * goal;
}

Vector average_of(ConstSpan means, ConstSpan shares) {
  Vector average(means.size() / shares.size());
  for (std::size_t k = 0; k < shares.size(); ++k) {
    kernels::add_scaled(shares[k], &means[k * average.size()], average.data(), std::ssize(average));
  }
  return average;
}

std::vector<Index> anchor_rows(const Batch& batch) {
  std::vector<Index> anchors(batch.totals.size(), -1);
  Vector heaviest(anchors.size());
  Index wanted = std::ranges::count_if(batch.totals, [](double total) { return total > 0; });
  for (Index position = 0; position < batch.rows.count && wanted > 0; ++position) {
    const Index k = batch.classes[position];
    if (batch.weight(position) <= heaviest[k]) continue;
    heaviest[k] = batch.weight(position);
    anchors[k] = position;
    if (batch.row_weights == nullptr) --wanted;
  }
  return anchors;
}

void for_each_panel(const ColumnSet& columns, const ScoreBlock& block,
                    const std::function<void(const double*, Index, bool)>& use) {
  using kernels::kPanelRows;
  Buffer<double> panel(columns.size() * kPanelRows);
  for (Index first = 0; first < block.rows.count; first += kPanelRows) {
    const Shard part = block.part(first, std::min(kPanelRows, block.rows.count - first));
    if (part.rows.count < kPanelRows) std::ranges::fill(panel, 0.0);
    columns.pack(part.features, part.rows, panel.data(), 1, kPanelRows);
    const bool complete = kernels::all_finite(panel.data(), columns.size());
    if (!complete) columns.reject_infinity(part);
    use(panel.data(), first, complete);
  }
}

SharedBoundary SharedBoundary::of(ConstSpan means, Vector centre,
                                  const std::function<void(Span)>& solve) {
  const Index width = std::ssize(centre);
  SharedBoundary result{.centre = std::move(centre), .slopes = Vector(means.size())};
  Vector gaps(width);
  for (Index first = 0; first < std::ssize(means); first += width) {
    for (Index slot = 0; slot < width; ++slot)
      gaps[slot] = means[first + slot] - result.centre[slot];
    const Span slopes = Span(result.slopes).subspan(first, width);
    std::ranges::copy(gaps, slopes.begin());
    solve(slopes);
    result.intercepts.push_back(-kernels::dot(gaps.data(), slopes.data(), width) / 2);
  }
  return result;
}

bool SharedBoundary::add_scores(const ColumnSet& columns, ScoreBlock& block) const {
  if (slopes.empty() || !block.relative) return false;
  Buffer<double> scratch;
  return add_linear_scores({.features = columns.dense(block.features, block.rows, scratch),
                            .centre = centre.data(),
                            .scores = {std::ssize(intercepts), columns.size()},
                            .weights = slopes.data(),
                            .intercepts = intercepts.data()},
                           {0, block.rows.count}, block);
}

void SharedBoundary::add_weights(const ColumnSet& columns, LinearTerms& terms) const {
  for (Index k = 0; k < std::ssize(intercepts); ++k) {
    const double* row = slopes.data() + k * columns.size();
    for (Index slot = 0; slot < columns.size(); ++slot) terms.weight(k, columns[slot]) = row[slot];
    terms.coefficients.intercepts[k] +=
        intercepts[k] - kernels::dot(row, centre.data(), columns.size());
  }
}

}  // namespace ogive::bayes
