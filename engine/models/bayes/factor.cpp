#include "engine/models/bayes/factor.h"

namespace ogive::bayes {

Factor::Factor(const BayesState& state, Distribution distribution, std::vector<Index> columns)
    : state_(&state),
      distribution_(distribution),
      columns_(std::move(columns), state.layout.columns()) {}

double Factor::smoothing(Index slot) const {
  return by_column(options().smoothing, columns_[slot], 1.0);
}

Span Factor::start_posterior(const Cells& cells) {
  posterior_.assign(cells.values.begin(), cells.values.end());
  class_weights_.assign(cells.class_weights.begin(), cells.class_weights.end());
  return posterior_;
}

}  // namespace ogive::bayes
