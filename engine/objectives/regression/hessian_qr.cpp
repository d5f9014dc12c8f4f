#include <algorithm>
#include <cmath>

#include "engine/objectives/regression/factored_curvature.h"
#include "engine/objectives/regression/hessian.h"
#include "engine/objectives/regression/passes.h"
#include "engine/objectives/root_builder.h"

namespace ogive::regression {
namespace {

// A row with one score becomes sqrt(h) z. Under softmax, diag(p) - p p' is the sum over the classes
// c of p_c (e_c - p)(e_c - p)', so it becomes one row for each class.
class QrSink final : public BlockSink {
 public:
  QrSink(const Problem& problem, const Shard& shard, Span root, Index size)
      : problem_(problem), features_(shard.features), builder_(root, size) {}

  void add(const kernels::Block& block, const RowLoss& loss) override {
    const Index outputs = problem_.terms.outputs;
    for (Index row = 0; row < block.rows.count; ++row) {
      if (problem_.likelihood.loss != Loss::softmax) {
        write(builder_.new_row(), 0, std::sqrt(loss.curvature(0, 0, row)), block.rows[row]);
        continue;
      }
      double rest = 1;
      for (Index c = 0; c < std::ssize(problem_.likelihood.classes); ++c) {
        const double probability = c < outputs ? loss.probability(c, row) : std::max(rest, 0.0);
        rest -= probability;
        const double root = std::sqrt(loss.weight(row) * probability);
        double* const line = builder_.new_row();
        for (Index k = 0; k < outputs; ++k) {
          write(line, k, root * ((k == c ? 1 : 0) - loss.probability(k, row)), block.rows[row]);
        }
      }
    }
  }

  void finish() override { builder_.flush(); }

 private:
  void write(double* line, Index output, double factor, Index row) const {
    const FactorOrder order{problem_.terms.columns};
    const double* const centre = problem_.centres();
    if (problem_.intercept)
      line[order.position(output, order.columns) * RootBuilder::kStride] = factor;
    kernels::for_each_entry(features_, {row, 1},
                            [&](Index /*position*/, Index column, double value) {
                              line[order.position(output, column) * RootBuilder::kStride] =
                                  factor * (centre != nullptr ? value - centre[column] : value);
                            });
  }

  const Problem& problem_;
  MatrixView features_;
  RootBuilder builder_;
};

// The prior is a row for each term, and the direction common to all classes one for each column.
void add_prior_rows(const Problem& problem, Span root, Index size) {
  const FactorOrder order{problem.terms.columns};
  const Index outputs = size / order.width();
  Vector squares(order.width());
  for (Index at = 0; at < size * size; ++at)
    squares[order.column(at % size)] += root[at] * root[at];
  RootBuilder builder(root, size);
  for (Index column = 0; column < order.columns + (problem.intercept ? 1 : 0); ++column) {
    for (Index k = 0; k < outputs && problem.l2[column] > 0; ++k) {
      builder.new_row()[order.position(k, column) * RootBuilder::kStride] =
          std::sqrt(problem.l2[column]);
    }
    if (!problem.sums_to_zero) continue;
    double* const line = builder.new_row();
    for (Index k = 0; k < outputs; ++k) {
      line[order.position(k, column) * RootBuilder::kStride] =
          std::sqrt(squares[column]) / static_cast<double>(outputs);
    }
  }
  builder.flush();
}

}  // namespace

Point evaluate_with_qr(const Problem& problem, Vector x) {
  const bool blocks = problem.likelihood.loss == Loss::squared;
  const Index size = blocks ? problem.terms.columns + 1 : problem.terms.size();
  const auto sink = [&](const Shard& shard, Span root) {
    return std::make_unique<QrSink>(problem, shard, root, size);
  };
  Vector root;
  Point point = gradient_pass(
      problem, std::move(x), {size * size, Costs(problem).qr_row(), sink, merge_roots(size)}, root);
  for (const double entry : root) point.value += 0 * entry;
  if (!std::isfinite(point.value)) return point;
  add_prior_rows(problem, root, size);
  std::vector<TriangularFactor> factors;
  factors.push_back(TriangularFactor::from_root(root, size));
  auto curvature =
      std::make_shared<FactoredCurvature>(problem, std::move(factors), blocks, point.value);
  if (curvature->resolves(point.gradient)) curvature->trust.slack = 1;
  curvature->trust.contraction = std::min(1e-28 / curvature->least_pivot(), 0.1);
  point.curvature = std::move(curvature);
  return point;
}

}  // namespace ogive::regression
