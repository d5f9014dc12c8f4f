#include "engine/objectives/regression/costs.h"

#include <algorithm>

#include "kernels/gram.h"

namespace ogive::regression {
namespace {

// Doubles in the Gram matrices of one partial result, or in a factor: 512 MB.
constexpr double kMostMatrixElements = 1 << 26;
// With this many sampled rows for each parameter, the eigenvalues are right within a factor of 2.
constexpr double kRowsPerParameter = 10;
// More rows than that are taken while they cost less than this share of a pass.
constexpr double kFreeShare = 0.12;
// Blocks need some tens of passes more than the whole matrix does.
constexpr double kPassesSavedByWholeMatrix = 20;
// Narrower rows gain little from float32.
constexpr Index kLeastFloatColumns = 48;
// More weights than this, with their gradient, do not stay in L2.
constexpr Index kCachedWeights = 1 << 17;

}  // namespace

Costs::Costs(const Problem& problem)
    : terms_(problem.terms),
      sparse_(problem.data.shape().sparse),
      squared_(problem.likelihood.loss == Loss::squared),
      rows_(static_cast<double>(problem.data.shape().rows)),
      entries_(problem.data.shape().entries_per_row()),
      outputs_(static_cast<double>(terms_.outputs)) {}

double Costs::row() const {
  const double misses = terms_.size() > kCachedWeights ? 2 : 1;
  if (sparse_) return 6 + 3 * outputs_ + misses * entries_ * (0.9 + 0.35 * outputs_);
  return 1 + 3 * outputs_ + entries_ * (0.2 + 0.11 * outputs_);
}

double Costs::pass() const { return 2e3 + rows_ * row() + 4 * static_cast<double>(terms_.size()); }

double Costs::gram_row(Index columns, bool floats) const {
  const auto width = static_cast<double>(columns + 1);
  if (!sparse_) return 2 + 0.4 * width + width * width * (floats ? 0.0125 : 0.025);
  // Beyond L2, each product misses the cache.
  const double entries = std::min(entries_ + 1, width);
  return 10 + 2 * entries_ + entries * entries * (width > 400 ? 1 : 0.25);
}

double Costs::factor_size(bool blocks) const {
  return static_cast<double>(blocks ? terms_.columns + 1 : terms_.size());
}

double Costs::qr_row() const {
  const double size = factor_size(squared_);
  return (squared_ ? 1 : outputs_) * size * (2 + 0.2 * size);
}

double Costs::qr() const {
  const double size = factor_size(squared_);
  if (size * size > kMostMatrixElements) return kInfinity;
  return rows_ * qr_row() + 0.6 * size * size * size;
}

Index Costs::matrices(const HessianPlan& plan) const {
  if (squared_) return 1;
  return plan.blocks ? terms_.outputs : terms_.outputs * (terms_.outputs + 1) / 2;
}

double Costs::hessian(const HessianPlan& plan) const {
  const auto count = static_cast<double>(matrices(plan));
  const auto stride = static_cast<double>(kernels::gram_stride(terms_.columns + 1));
  const double size = factor_size(plan.blocks);
  if (std::max(count * stride * stride, size * size) > kMostMatrixElements) return kInfinity;
  const double rows = plan.rows > 0 ? plan.rows : rows_;
  const double choosing = plan.rows > 0 ? 0.3 * pass() : 0;
  const double factors = plan.blocks ? count : 1;
  return choosing + count * (rows * gram_row(terms_.columns, plan.floats) + 3 * stride * stride) +
         factors * size * size * (8 + size / 90);
}

// Least squares has the same block for each target, and nothing between them.
HessianPlan Costs::exact_plan() const { return {.blocks = squared_}; }

HessianPlan Costs::sampled_plan(bool blocks) const {
  HessianPlan plan{.blocks = blocks, .floats = !sparse_ && terms_.columns >= kLeastFloatColumns};
  const double row_cost =
      static_cast<double>(matrices(plan)) * gram_row(terms_.columns, plan.floats);
  // A sparse row informs only the parameters that it touches.
  const double least = kRowsPerParameter * factor_size(blocks) * (sparse_ ? 3 : 1);
  plan.rows = std::max({least, kFreeShare * pass() / row_cost, 500.0});
  if (2 * plan.rows > rows_) plan.rows = 0;
  return plan;
}

HessianPlan Costs::sampled_plan() const {
  const HessianPlan blocks = sampled_plan(true);
  const HessianPlan whole = sampled_plan(false);
  const bool affordable = hessian(whole) <= hessian(blocks) + kPassesSavedByWholeMatrix * pass();
  return affordable && !squared_ ? whole : blocks;
}

}  // namespace ogive::regression
