// P(class): given, or each class's share of the weight. A cell is that weight.
#include <algorithm>

#include "engine/models/bayes/factor.h"
#include "engine/models/bayes/shares.h"

namespace ogive::bayes {
namespace {

class ClassPrior final : public Cloned<ClassPrior> {
 public:
  using Cloned::Cloned;

  [[nodiscard]] Index cell_size() const override { return 1; }
  void gather(const Batch& batch, Span cells) const override { add_to(cells, batch.totals); }
  void adopt(const Factor& /*source*/, ConstSpan /*from*/, double weight,
             Span cell) const override {
    cell[0] = weight;
  }

  void close(const Cells& cells, std::vector<BayesNote>& /*notes*/) override {
    start_posterior(cells);
    log_priors_.resize(classes());
    displace({});
  }

  void add_scores(ScoreBlock& block) const override {
    for (Index k = 0; k < classes(); ++k) {
      for (Index row = 0; row < block.rows.count; ++row) block.at(k, row) += log_priors_[k];
    }
  }

  void describe(ClassParameters& parameters) const override {
    parameters.log_probabilities = log_priors_;
  }

  [[nodiscard]] double free_parameters() const override {
    return given() ? 0 : static_cast<double>(classes() - 1);
  }

  void add_weights(LinearTerms& terms) const override {
    add_to(terms.coefficients.intercepts, log_priors_);
  }

  [[nodiscard]] Vector curvatures() const override {
    return given() ? Vector{} : Vector(posterior().values.begin(), posterior().values.end());
  }

  [[nodiscard]] std::vector<Run> gauges() const override {
    return std::vector(given() ? 0 : 1, Run{0, classes()});
  }

  void displace(ConstSpan coordinates) override {
    log_shares(given() ? options().class_priors : posterior().values, coordinates, log_priors_);
  }

  double log_likelihood(const Cells& cells, double sign, Span gradient) const override {
    return given() ? 0 : shares_log_likelihood(cells.values, log_priors_, sign, gradient);
  }

 private:
  [[nodiscard]] bool given() const { return !options().class_priors.empty(); }

  Vector log_priors_;
};

}  // namespace

FactorPointer class_prior_factor(const BayesState& state) {
  return std::make_unique<ClassPrior>(state, Distribution::automatic, std::vector<Index>{});
}

}  // namespace ogive::bayes
