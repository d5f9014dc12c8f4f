#include "engine/models/inference/covariance_root.h"

#include <algorithm>
#include <cmath>

#include "kernels/vectors.h"

namespace ogive::inference {
namespace {

// Columns of the inverse that are found together; their rows stay in L2.
constexpr Index kPanel = 64;
// A term's share of a null direction, under which it is rounding.
constexpr double kLeastShare = 1e-6;

// Back substitution, over the independent terms.
void invert_panel(const TriangularFactor& factor, const std::vector<Index>& kept, Index begin,
                  Index end, CovarianceRoot& root) {
  const Index width = end - begin;
  Vector panel(end * width);
  for (Index a = end - 1; a >= 0; --a) {
    double* const own = &panel[a * width];
    if (a >= begin) own[a - begin] = 1;
    for (Index b = a + 1; b < end; ++b) {
      kernels::add_scaled(-factor.root(kept[a], kept[b]), &panel[b * width], own, width);
    }
    const double diagonal = factor.root(kept[a], kept[a]);
    for (Index at = 0; at < width; ++at) own[at] /= diagonal;
    std::copy_n(own, width, root.row(kept[a]) + begin);
  }
}

// Where only differences between classes count, the factor's curvature for their sum is made up.
void centre_over_outputs(CovarianceRoot& root) {
  const Index block = (root.columns + 1) * root.rank;
  const double share = 1 / static_cast<double>(root.outputs);
  Vector mean(block);
  for (Index k = 0; k < root.outputs; ++k) {
    kernels::add_scaled(share, root.values.data() + k * block, mean.data(), block);
  }
  for (Index k = 0; k < root.outputs; ++k) {
    kernels::add_scaled(-1, mean.data(), root.values.data() + k * block, block);
  }
}

Index factor_outputs(const Problem& problem) {
  return problem.likelihood.loss == regression::Loss::squared ? 1 : problem.terms.outputs;
}

}  // namespace

double CovarianceRoot::covariance(Index a, Index b) const {
  return kernels::dot(row(a), row(b), rank);
}

void CovarianceRoot::scale(double factor) {
  for (double& value : values) value *= factor;
}

void CovarianceRoot::uncentre(ConstSpan centre) {
  for (Index k = 0; k < outputs; ++k) {
    for (Index column = 0; column < std::ssize(centre); ++column) {
      kernels::add_scaled(-centre[column], row(order().position(k, column)),
                          row(order().position(k, columns)), rank);
    }
  }
}

const TriangularFactor& factor_of(const Curvature& hessian) {
  return dynamic_cast<const regression::FactoredCurvature&>(hessian).factor(0);
}

CovarianceRoot inverse_root(const Problem& problem, const TriangularFactor& factor) {
  CovarianceRoot root{factor_outputs(problem), problem.terms.columns};
  std::vector<Index> kept;
  for (Index term = 0; term < root.size(); ++term) {
    if (factor.root(term, term) != 0) kept.push_back(term);
  }
  root.rank = std::ssize(kept);
  root.values.resize(root.size() * root.rank);
  const Index panels = (root.rank + kPanel - 1) / kPanel;
  problem.data.executor().for_each(panels, 0.05 * std::pow(root.rank, 3), [&](Index task) {
    const Index begin = (panels - 1 - task) * kPanel;
    invert_panel(factor, kept, begin, std::min(begin + kPanel, root.rank), root);
  });
  if (problem.sums_to_zero) centre_over_outputs(root);
  return root;
}

double length_of(const TriangularFactor& factor, Index term) {
  double squares = 0;
  for (Index line = 0; line <= term; ++line) squares += std::pow(factor.root(line, term), 2);
  return std::sqrt(squares);
}

std::vector<Dependence> dependences(const Problem& problem, const TriangularFactor& factor) {
  const FactorOrder order{problem.terms.columns};
  std::vector<Dependence> found;
  Vector lengths;
  for (const Index term : factor.dependent()) {
    if (order.column(term) == order.columns && !problem.intercept) continue;
    while (std::ssize(lengths) <= term) lengths.push_back(length_of(factor, std::ssize(lengths)));
    Dependence& own = found.emplace_back(Dependence{term, factor.null_direction(term)});
    const double unit = own.direction[term];
    for (Index at = 0; at <= term; ++at) own.direction[at] /= unit;
    for (Index at = 0; at < term; ++at) {
      if (std::abs(own.direction[at]) * lengths[at] > kLeastShare * lengths[term]) {
        own.partners.push_back(at);
      }
    }
  }
  return found;
}

Spreads::Spreads(kernels::Terms terms, ConstSpan parameters, const CovarianceRoot& root)
    : scores_(terms.outputs),
      rank_(root.rank),
      all_{scores_ + root.outputs * rank_, terms.columns, terms.by_column},
      weights_(all_.size()) {
  for (Index column = 0; column <= terms.columns; ++column) {
    for (Index k = 0; k < scores_; ++k) {
      weights_[all_.at(k, column)] = parameters[terms.at(k, column)];
    }
    for (Index k = 0; k < root.outputs; ++k) {
      const double* const row = root.row(root.order().position(k, column));
      for (Index part = 0; part < rank_; ++part) {
        weights_[all_.at(scores_ + k * rank_ + part, column)] = row[part];
      }
    }
  }
}

kernels::Sweep Spreads::job(const Shard& shard, const double* centre) const {
  return {.features = shard.features,
          .centre = centre,
          .scores = all_,
          .weights = weights_.data(),
          .intercepts = weights_.data() + all_.outputs * all_.columns};
}

}  // namespace ogive::inference
