// Categorical columns, under a Dirichlet prior: p = (count + alpha) / (total + alpha levels).
// A cell holds the weight of each level of each column in turn.
#include <algorithm>
#include <cmath>

#include "engine/models/bayes/factor.h"
#include "engine/models/bayes/shares.h"

namespace ogive::bayes {
namespace {

class Categorical final : public Cloned<Categorical> {
 public:
  Categorical(const BayesState& state, std::vector<Index> list)
      : Cloned(state, Distribution::categorical, std::move(list)), first_(width() + 1) {
    for (Index slot = 0; slot < width(); ++slot) {
      first_[slot + 1] = first_[slot] + state.layout.levels[columns()[slot]];
    }
  }

  [[nodiscard]] Index cell_size() const override { return first_.back(); }

  void gather(const Batch& batch, Span cells) const override {
    columns().for_each_row(batch.features, batch.rows, [&](Index position, const double* values) {
      const double weight = batch.weight(position);
      if (weight == 0) return;
      double* cell = cells.data() + batch.classes[position] * cell_size();
      for (Index slot = 0; slot < width(); ++slot) {
        if (const Index at = outcome(slot, values[slot]); at >= 0) {
          cell[at] += weight;
        } else if (!std::isnan(values[slot])) {
          columns().reject(batch, position, slot, values[slot],
                           "a level code: a whole number from 0 to 16777215");
        }
      }
    });
  }

  void adopt(const Factor& source, ConstSpan from, double /*weight*/, Span cell) const override {
    if (source.distribution() != distribution()) return;
    const auto& narrower = static_cast<const Categorical&>(source);
    for (Index slot = 0; slot < width(); ++slot) {
      std::ranges::copy(from.subspan(narrower.first_[slot], narrower.levels(slot)),
                        cell.begin() + first_[slot]);
    }
  }

  void close(const Cells& cells, std::vector<BayesNote>& /*notes*/) override {
    counts_ = cells.values;
    const Span counts = start_posterior(cells);
    for_each_run([&](Index /*k*/, Index slot, Index first) {
      for (double& count : counts.subspan(first, levels(slot))) count += smoothing(slot);
    });
    displace({});
  }

  void add_scores(ScoreBlock& block) const override {
    std::vector<Index> outcomes(width());
    columns().for_each_row(block.features, block.rows, [&](Index position, const double* values) {
      Index found = 0;
      for (Index slot = 0; slot < width(); ++slot) {
        if (const Index at = outcome(slot, values[slot]); at >= 0 && possible_[at] != 0) {
          outcomes[found++] = at;
        } else if (std::isinf(values[slot])) {
          columns().reject(block, position, slot, values[slot], "finite");
        } else if (!std::isnan(values[slot])) {
          ++block.unseen_values;
        }
      }
      for (Index k = 0; k < classes(); ++k) {
        const double* table = log_probabilities_.data() + k * cell_size();
        double sum = 0;
        for (Index at = 0; at < found; ++at) sum += table[outcomes[at]];
        block.at(k, position) += sum;
      }
    });
  }

  void describe(ClassParameters& parameters) const override {
    parameters.width = cell_size();
    parameters.counts.assign(counts_.begin(), counts_.end());
    parameters.log_probabilities = log_probabilities_;
  }

  [[nodiscard]] double free_parameters() const override {
    Index each = 0;
    for (Index slot = 0; slot < width(); ++slot) each += std::max<Index>(levels(slot) - 1, 0);
    return static_cast<double>(classes() * each);
  }

  void add_weights(LinearTerms& terms) const override {
    for_each_run([&](Index k, Index slot, Index first) {
      for (Index level = 0; level < levels(slot); ++level) {
        terms.weight(k, columns()[slot], level) = log_probabilities_[first + level];
      }
    });
  }

  [[nodiscard]] Vector curvatures() const override {
    return {posterior().values.begin(), posterior().values.end()};
  }

  [[nodiscard]] std::vector<Run> gauges() const override {
    std::vector<Run> runs;
    for_each_run([&](Index /*k*/, Index slot, Index first) {
      runs.push_back({first, levels(slot)});
    });
    return runs;
  }

  void displace(ConstSpan coordinates) override {
    log_probabilities_.resize(classes() * cell_size());
    possible_.assign(cell_size(), 0);
    for_each_run([&](Index /*k*/, Index slot, Index first) {
      const Span run = Span(log_probabilities_).subspan(first, levels(slot));
      log_shares(posterior().values.subspan(first, levels(slot)),
                 run_of(coordinates, first, levels(slot)), run);
      for (Index level = 0; level < levels(slot); ++level) {
        if (run[level] > kLogZero) possible_[first_[slot] + level] = 1;
      }
    });
  }

  double log_likelihood(const Cells& cells, double sign, Span gradient) const override {
    double value = 0;
    for_each_run([&](Index /*k*/, Index slot, Index first) {
      value += shares_log_likelihood(cells.values.subspan(first, levels(slot)),
                                     ConstSpan(log_probabilities_).subspan(first, levels(slot)),
                                     sign, run_of(gradient, first, levels(slot)));
    });
    return value;
  }

 private:
  [[nodiscard]] Index levels(Index slot) const { return first_[slot + 1] - first_[slot]; }

  // A value's place in a cell, or -1.
  [[nodiscard]] Index outcome(Index slot, double value) const {
    if (!(value >= 0 && value < static_cast<double>(levels(slot)))) return -1;
    const auto level = static_cast<Index>(value);
    return static_cast<double>(level) == value ? first_[slot] + level : -1;
  }

  template <class Use>
  void for_each_run(const Use& use) const {
    for (Index k = 0; k < classes(); ++k) {
      for (Index slot = 0; slot < width(); ++slot) use(k, slot, k * cell_size() + first_[slot]);
    }
  }

  std::vector<Index> first_;
  ConstSpan counts_;
  Vector log_probabilities_;
  // Whether any class can have the outcome.
  std::vector<std::uint8_t> possible_;
};

}  // namespace

FactorPointer categorical_factor(const BayesState& state, std::vector<Index> columns) {
  return std::make_unique<Categorical>(state, std::move(columns));
}

}  // namespace ogive::bayes
