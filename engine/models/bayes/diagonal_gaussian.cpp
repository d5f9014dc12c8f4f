// Independent Gaussian columns. With u = (x - mean) / deviation at the closed form, coordinates
// (a, b) give log p = a - (exp(a) u - b)^2 / 2 + constant. A shared variance has one a a column.
#include <algorithm>
#include <cmath>

#include "engine/models/bayes/diagonal_moments.h"
#include "engine/models/bayes/gaussian_common.h"
#include "kernels/gaussian_scores.h"

namespace ogive::bayes {
namespace {

class DiagonalGaussian final : public Cloned<DiagonalGaussian, DiagonalMoments> {
 public:
  using Cloned::Cloned;

  void close(const Cells& cells, std::vector<BayesNote>& notes) override {
    mode_ = {.width = width()};
    for_each([&](Index /*at*/, Index /*variance*/, Index place) {
      const double weight = std::max(cells.values[place], 0.0);
      mode_.weights.push_back(weight);
      mode_.means.push_back(cells.values[place + width()]);
      mode_.variances.push_back(
          std::max(weight > 0 ? cells.values[place + 2 * width()] / weight : 0, 0.0));
    });
    mode_.complete();
    regularise(notes);
    const Span smoothed = start_posterior(cells);
    for_each([&](Index at, Index variance, Index place) {
      smoothed[place + 2 * width()] = mode_.weights[at] * mode_.variances[variance];
    });
    displace({});
  }

  void add_scores(ScoreBlock& block) const override {
    if (boundary_.add_scores(columns(), block)) return;
    for_each_panel(columns(), block, [&](const double* panel, Index first, bool complete) {
      for (Index k = 0; k < classes(); ++k) {
        double* scores = &block.at(k, first);
        kernels::add_diagonal_scores(panel, width(), &means_[k * width()], &scales_[k * width()],
                                     complete ? nullptr : &constants_[k * width()], scores);
        for (Index row = 0; row < kernels::kPanelRows && complete; ++row) scores[row] += totals_[k];
      }
    });
  }

  void describe(ClassParameters& parameters) const override {
    parameters.means = means_;
    for (const double scale : scales_)
      parameters.variances.push_back(scale > 0 ? 1 / scale / scale : 0);
    for (const double total : mode_.total_variances) {
      parameters.floors.push_back(options().variance_floor * total);
    }
  }

  [[nodiscard]] double free_parameters() const override {
    return static_cast<double>(mode_.means.size() + mode_.variances.size());
  }
  [[nodiscard]] Boundary boundary() const override {
    return options().shared ? Boundary::linear : Boundary::quadratic;
  }
  void add_weights(LinearTerms& terms) const override {
    boundary_about(average_of(means_, terms.shares)).add_weights(columns(), terms);
  }

  // Every b, then every a.
  [[nodiscard]] Vector curvatures() const override {
    Vector result(mode_.means.size() + mode_.variances.size());
    for_each([&](Index at, Index variance, Index /*place*/) {
      result[at] = mode_.variances[variance] > 0 ? mode_.weights[at] : 0;
      result[mode_.means.size() + variance] += 2 * result[at];
    });
    return result;
  }

  void displace(ConstSpan coordinates) override {
    coordinates_.assign(coordinates.begin(), coordinates.end());
    means_ = mode_.means;
    scales_ = constants_ = Vector(means_.size());
    totals_.assign(classes(), 0);
    for_each([&](Index at, Index variance, Index /*place*/) {
      // A column that never varies says nothing, and keeps a scale of 0.
      if (mode_.variances[variance] == 0) return;
      scales_[at] = std::exp(coordinate(coordinates, std::ssize(means_) + variance)) /
                    std::sqrt(mode_.variances[variance]);
      means_[at] += coordinate(coordinates, at) / scales_[at];
      constants_[at] = std::log(scales_[at]) - kLogTwoPi / 2;
      totals_[at / width()] += constants_[at];
    });
    if (options().shared) boundary_ = boundary_about(mode_.centre);
  }

  double log_likelihood(const Cells& cells, double sign, Span gradient) const override {
    double value = 0;
    for_each([&](Index at, Index variance, Index place) {
      const double weight = cells.values[place];
      if (scales_[at] == 0 || weight == 0) return;
      const double shift = coordinate(coordinates_, at);
      const double mean = (cells.values[place + width()] - mode_.means[at]) * scales_[at];
      const double squares = cells.values[place + 2 * width()] * scales_[at] * scales_[at];
      value += weight * (constants_[at] - (mean - shift) * (mean - shift) / 2) - squares / 2;
      if (gradient.empty()) return;
      gradient[at] += sign * weight * (mean - shift);
      gradient[means_.size() + variance] += sign * (weight * (1 - mean * (mean - shift)) - squares);
    });
    return value;
  }

 private:
  // Calls `use(place among the means, among the variances, among the cells)`.
  template <class Use>
  void for_each(const Use& use) const {
    for (Index k = 0; k < classes(); ++k) {
      for (Index slot = 0; slot < width(); ++slot) {
        const Index at = k * width() + slot;
        use(at, options().shared ? slot : at, k * cell_size() + slot);
      }
    }
  }

  [[nodiscard]] SharedBoundary boundary_about(Vector centre) const {
    return SharedBoundary::of(means_, std::move(centre), [&](Span gaps) {
      for (Index slot = 0; slot < width(); ++slot)
        gaps[slot] = gaps[slot] * scales_[slot] * scales_[slot];
    });
  }

  void regularise(std::vector<BayesNote>& notes) {
    const Index count = (options().shared ? 1 : classes()) * width();
    const bool by_priors = options().pool_by_priors && !options().class_priors.empty();
    Vector variances(count);
    Vector shares(count);
    Vector weights(count);
    for_each([&](Index at, Index variance, Index /*place*/) {
      const double weight = mode_.weights[at];
      const double share = !options().shared ? 1
                           : by_priors       ? options().class_priors[at / width()]
                                             : weight;
      variances[variance] += share * mode_.variances[at];
      shares[variance] += share;
      weights[variance] += weight;
    });
    for (Index at = 0; at < count; ++at) variances[at] /= shares[at] > 0 ? shares[at] : 1;
    for (Index first = 0; first < count; first += width()) {
      shrink_variances(options().shrink_target, options().shrinkage,
                       Span(variances).subspan(first, width()));
    }
    std::vector<bool> floored(width());
    for (Index at = 0; at < count; ++at) {
      const Index slot = at % width();
      const double total = mode_.total_variances[slot];
      variances[at] += prior_share(options().prior_rows, weights[at]) *
                       (mode_.pooled_variances[slot] - variances[at]);
      if (variances[at] == 0 && total > 0) floored[slot] = true;
      variances[at] += options().variance_floor * total;
      if (variances[at] == 0) variances[at] = BayesOptions().variance_floor * total;
    }
    mode_.variances = std::move(variances);
    BayesNote note{"The variance floor stands in where a class has only one value in"};
    for (Index slot = 0; slot < width(); ++slot) {
      if (floored[slot]) note.columns.push_back(columns()[slot]);
    }
    if (!note.columns.empty()) notes.push_back(std::move(note));
  }

  // At the closed form. Shared variances have one row.
  Spread mode_;
  Vector coordinates_;
  Vector means_;
  Vector scales_;
  Vector constants_;
  Vector totals_;
  SharedBoundary boundary_;
};

}  // namespace

FactorPointer diagonal_gaussian_factor(const BayesState& state, std::vector<Index> columns) {
  return std::make_unique<DiagonalGaussian>(state, Distribution::gaussian, std::move(columns));
}

}  // namespace ogive::bayes
