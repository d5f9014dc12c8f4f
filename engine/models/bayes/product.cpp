#include "engine/models/bayes/product.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/models/bayes/survey.h"
#include "engine/runtime/limits.h"

namespace ogive::bayes {
namespace {

FactorPointer make_factor(const BayesState& state, Distribution distribution,
                          std::vector<Index> columns) {
  const BayesOptions& options = state.options;
  if (options.family == BayesFamily::joint) return joint_factor(state, std::move(columns));
  switch (distribution) {
    case Distribution::gaussian:
      return has_full_covariance(options) ? full_gaussian_factor(state, std::move(columns))
                                          : diagonal_gaussian_factor(state, std::move(columns));
    case Distribution::categorical:
      return categorical_factor(state, std::move(columns));
    case Distribution::uniform:
      return uniform_factor(state, std::move(columns));
    default:
      return count_factor(state, distribution, std::move(columns));
  }
}

}  // namespace

Product::Product(const BayesState& state) : classes_(std::ssize(state.options.classes)) {
  std::vector<std::vector<Index>> columns(names_of(Distribution{}).size());
  for (Index column = 0; column < state.layout.columns(); ++column) {
    columns[static_cast<std::size_t>(state.layout.distributions[column])].push_back(column);
  }
  factors_.push_back(class_prior_factor(state));
  for (std::size_t kind = 0; kind < columns.size(); ++kind) {
    if (columns[kind].empty()) continue;
    factors_.push_back(
        make_factor(state, static_cast<Distribution>(kind), std::move(columns[kind])));
  }
  for (const FactorPointer& factor : factors_) {
    if (factor->cell_size() > (kMostBayesStatistics - size()) / classes_) {
      throw InputError(
          fmt::format("the model needs {} numbers for each of {} classes, and the limit is {} in "
                      "all; use fewer columns or levels, --hash-bits, or a diagonal covariance",
                      factor->cell_size(), classes_, kMostBayesStatistics));
    }
    first_.push_back(size() + classes_ * factor->cell_size());
  }
}

Product::Product(const Product& other)
    : classes_(other.classes_), first_(other.first_), first_coordinate_(other.first_coordinate_) {
  for (const FactorPointer& factor : other.factors_) factors_.push_back(factor->clone());
}

const Factor* Product::find(Distribution distribution) const {
  const auto found = std::ranges::find(factors_, distribution, &Factor::distribution);
  return found == factors_.end() ? nullptr : found->get();
}

Cells Product::cells(std::size_t factor, ConstSpan statistics) const {
  return {statistics.subspan(first_[factor], first_[factor + 1] - first_[factor]),
          statistics.first(classes_)};
}

Cells Product::cells_of(const Factor& factor, ConstSpan statistics) const {
  return cells(std::ranges::find(factors_, &factor, &FactorPointer::get) - factors_.begin(),
               statistics);
}

void Product::gather(const Batch& batch, Span statistics) const {
  for (std::size_t f = 0; f < factors_.size(); ++f) {
    factors_[f]->gather(batch, statistics.subspan(first_[f], first_[f + 1] - first_[f]));
  }
}

void Product::gather_expected(const Batch& batch, Span statistics) const {
  for (std::size_t f = 0; f < factors_.size(); ++f) {
    factors_[f]->gather_expected(batch, statistics.subspan(first_[f], first_[f + 1] - first_[f]));
  }
}

void Product::merge(Span earlier, ConstSpan later) const {
  for (std::size_t f = 0; f < factors_.size(); ++f) {
    const Index cell = factors_[f]->cell_size();
    for (Index k = 0; k < classes_; ++k) {
      const Index first = first_[f] + k * cell;
      if (later[k] > 0)
        factors_[f]->merge(earlier.subspan(first, cell), later.subspan(first, cell));
    }
  }
}

Vector Product::adopted(const Product& source, ConstSpan statistics,
                        const std::vector<Index>& positions) const {
  Vector result(size());
  for (std::size_t to = 0; to < factors_.size(); ++to) {
    const Index cell = factors_[to]->cell_size();
    for (std::size_t from = 0; from < source.factors_.size(); ++from) {
      const Factor& old = *source.factors_[from];
      for (Index k = 0; k < source.classes_; ++k) {
        factors_[to]->adopt(
            old, statistics.subspan(source.first_[from] + k * old.cell_size(), old.cell_size()),
            statistics[k], Span(result).subspan(first_[to] + positions[k] * cell, cell));
      }
    }
  }
  return result;
}

void Product::close(ConstSpan statistics, std::vector<BayesNote>& notes) {
  for (std::size_t f = 0; f < factors_.size(); ++f) factors_[f]->close(cells(f, statistics), notes);
}

void Product::score(ScoreBlock& block) const {
  std::fill_n(block.scores, classes_ * kernels::kBlockStride, 0.0);
  for (const FactorPointer& factor : factors_) factor->add_scores(block);
}

Vector Product::lay_out_coordinates() {
  Vector curvatures;
  first_coordinate_ = {0};
  for (const FactorPointer& factor : factors_) {
    const Vector part = factor->curvatures();
    curvatures.insert(curvatures.end(), part.begin(), part.end());
    first_coordinate_.push_back(std::ssize(curvatures));
  }
  return curvatures;
}

std::vector<Run> Product::gauges() const {
  std::vector<Run> runs;
  for (std::size_t f = 0; f < factors_.size(); ++f) {
    for (const Run run : factors_[f]->gauges())
      runs.push_back({first_coordinate_[f] + run.first, run.count});
  }
  return runs;
}

void Product::displace(ConstSpan coordinates) {
  for (std::size_t f = 0; f < factors_.size(); ++f) factors_[f]->displace(own(f, coordinates));
}

double Product::log_likelihood(ConstSpan statistics, double sign, Span gradient) const {
  double value = 0;
  for (std::size_t f = 0; f < factors_.size(); ++f) {
    value += factors_[f]->log_likelihood(cells(f, statistics), sign, own(f, gradient));
  }
  return value;
}

double Product::log_posterior(double sign, Span gradient) const {
  double value = 0;
  for (std::size_t f = 0; f < factors_.size(); ++f) {
    value += factors_[f]->log_likelihood(factors_[f]->posterior(), sign, own(f, gradient));
  }
  return value;
}

double Product::log_prior(ConstSpan statistics, std::optional<double> gaussian_share, double sign,
                          Span gradient) const {
  double value = 0;
  for (std::size_t f = 0; f < factors_.size(); ++f) {
    const Factor& factor = *factors_[f];
    const auto times = [&](double share, const Cells& of) {
      return share == 0 ? 0 : share * factor.log_likelihood(of, share * sign, own(f, gradient));
    };
    if (gaussian_share && factor.distribution() == Distribution::gaussian) {
      value += times(*gaussian_share, factor.posterior());
    } else {
      const double with_prior = times(1, factor.posterior());
      value += with_prior + times(-1, cells(f, statistics));
    }
  }
  return value;
}

}  // namespace ogive::bayes
