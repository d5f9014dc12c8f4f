// The distributions that are linear in the value, with s a column's sum and n its observed weight:
//
//   multinomial   p = (s + alpha) / sum over columns of (s + alpha)
//   Bernoulli     p = (s + alpha) / (n + 2 alpha)
//   Poisson and exponential   mean = (s + alpha m) / (n + alpha), where m is all classes' mean
//
// The coordinates move log p, the log-odds and the logarithm of the rate.
#include <algorithm>
#include <cmath>

#include "engine/models/bayes/count_factor.h"
#include "engine/models/bayes/shares.h"

namespace ogive::bayes {
namespace {

class Multinomial final : public Cloned<Multinomial, CountFactor> {
 public:
  using Cloned::Cloned;

  void close(const Cells& cells, std::vector<BayesNote>& /*notes*/) override {
    sums_ = cells.values;
    const Span counts = start_posterior(cells);
    for (Index slot = 0; slot < width(); ++slot) {
      const double alpha = smoothing(slot);
      for (Index at = slot; at < std::ssize(counts); at += width()) counts[at] += alpha;
    }
    displace({});
  }

  void describe(ClassParameters& parameters) const override {
    parameters.counts.assign(sums_.begin(), sums_.end());
    parameters.log_probabilities = slopes();
  }

  [[nodiscard]] double free_parameters() const override {
    return static_cast<double>(classes() * (width() - 1));
  }

  [[nodiscard]] Vector curvatures() const override {
    return {posterior().values.begin(), posterior().values.end()};
  }

  [[nodiscard]] std::vector<Run> gauges() const override {
    std::vector<Run> runs(classes());
    for (Index k = 0; k < classes(); ++k) runs[k] = {k * width(), width()};
    return runs;
  }

  void displace(ConstSpan coordinates) override {
    Vector logs(classes() * width());
    for (Index first = 0; first < std::ssize(logs); first += width()) {
      log_shares(posterior().values.subspan(first, width()), run_of(coordinates, first, width()),
                 Span(logs).subspan(first, width()));
    }
    set_terms(std::move(logs), {});
  }

  double log_likelihood(const Cells& cells, double sign, Span gradient) const override {
    double value = 0;
    for (Index first = 0; first < std::ssize(slopes()); first += width()) {
      value += shares_log_likelihood(cells.values.subspan(first, width()),
                                     ConstSpan(slopes()).subspan(first, width()), sign,
                                     run_of(gradient, first, width()));
    }
    return value;
  }

 private:
  ConstSpan sums_;
};

// An exponential's mean is at least this share of the column's, so that its density is finite.
constexpr double kLeastMean = 1e-9;

// Bernoulli, Poisson or exponential: one parameter for each class and column.
class OneParameter final : public Cloned<OneParameter, CountFactor> {
 public:
  using Cloned::Cloned;

  void close(const Cells& cells, std::vector<BayesNote>& /*notes*/) override {
    cells_ = cells;
    Vector sums(width());
    Vector weights(width());
    for_each(cells, [&](Index at, double sum, double weight) {
      sums[at % width()] += sum;
      weights[at % width()] += weight;
    });
    const Span smoothed = start_posterior(cells);
    for_each(cells, [&](Index at, double sum, double weight) {
      const Index slot = at % width();
      const double pooled = weights[slot] > 0 ? sums[slot] / weights[slot] : 0;
      // A class that never shows the column follows the prior alone, however weak that is.
      const double alpha = smoothing(slot) + weight > 0 ? smoothing(slot) : 1;
      double* cell = &smoothed[at / width() * cell_size() + slot];
      cell[0] = sum + alpha * (is(Distribution::bernoulli) ? 1 : pooled);
      cell[width()] -= alpha * (is(Distribution::bernoulli) ? 2 : 1);
      if (is(Distribution::exponential)) cell[0] = std::max(cell[0], kLeastMean * pooled * weight);
    });
    displace({});
  }

  void describe(ClassParameters& parameters) const override {
    for_each(cells_, [&](Index at, double sum, double /*weight*/) {
      parameters.counts.push_back(sum);
      if (!is(Distribution::bernoulli)) return parameters.means.push_back(means_[at]);
      parameters.log_probabilities.push_back(means_[at] == 1 ? 0 : slopes()[at] + constants()[at]);
    });
  }

  [[nodiscard]] double free_parameters() const override {
    return static_cast<double>(classes() * width());
  }

  [[nodiscard]] Vector curvatures() const override {
    Vector result;
    for_each(posterior(), [&](Index /*at*/, double sum, double weight) {
      const double ones_and_zeros = std::max(sum * (weight - sum) / weight, 0.0);
      result.push_back(is(Distribution::bernoulli)             ? ones_and_zeros
                       : is(Distribution::poisson) || sum == 0 ? sum
                                                               : weight);
    });
    return result;
  }

  void displace(ConstSpan coordinates) override {
    means_.resize(classes() * width());
    Vector slopes(means_.size());
    Vector constants(means_.size());
    for_each(posterior(), [&](Index at, double sum, double weight) {
      const double factor = coordinates.empty() ? 1 : std::exp(coordinates[at]);
      if (is(Distribution::bernoulli)) {
        const double ones = sum * factor;
        const double zeros = std::max(weight - sum, 0.0);
        means_[at] = ones / (ones + zeros);
        slopes[at] = std::log(ones / zeros);
        constants[at] = std::log(zeros / (ones + zeros));
      } else if (is(Distribution::poisson)) {
        means_[at] = sum / weight * factor;
        slopes[at] = std::log(means_[at]);
        constants[at] = -means_[at];
      } else if (sum > 0) {
        means_[at] = sum / weight / factor;
        slopes[at] = -1 / means_[at];
        constants[at] = -std::log(means_[at]);
      }
    });
    set_terms(std::move(slopes), std::move(constants));
  }

  double log_likelihood(const Cells& cells, double sign, Span gradient) const override {
    double value = 0;
    for_each(cells, [&](Index at, double sum, double weight) {
      if (std::isinf(slopes()[at]) || means_[at] == 0) return;
      value += sum * slopes()[at] + weight * constants()[at];
      if (gradient.empty()) return;
      const double excess = sum - weight * means_[at];
      gradient[at] += sign * (is(Distribution::exponential) ? -excess / means_[at] : excess);
    });
    return value;
  }

 private:
  [[nodiscard]] bool is(Distribution wanted) const { return distribution() == wanted; }

  // Calls `use(place, sum, observed weight)` for each class and column.
  template <class Use>
  void for_each(const Cells& cells, const Use& use) const {
    for (Index k = 0; k < classes(); ++k) {
      const double* cell = cells.values.data() + k * cell_size();
      for (Index slot = 0; slot < width(); ++slot) {
        use(k * width() + slot, std::max(cell[slot], 0.0),
            std::max(cells.class_weights[k] - cell[width() + slot], 0.0));
      }
    }
  }

  Cells cells_;
  Vector means_;
};

}  // namespace

FactorPointer count_factor(const BayesState& state, Distribution distribution,
                           std::vector<Index> columns) {
  if (distribution == Distribution::multinomial) {
    return std::make_unique<Multinomial>(state, distribution, std::move(columns));
  }
  return std::make_unique<OneParameter>(state, distribution, std::move(columns));
}

}  // namespace ogive::bayes
