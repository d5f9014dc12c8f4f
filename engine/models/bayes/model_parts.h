// The inside of a `BayesModel`.
#pragma once

#include "engine/models/bayes/product.h"

namespace ogive {

/// Never moved, since the product points into the state.
struct BayesModel::Parts {
  explicit Parts(BayesState checked);

  BayesState state;
  bayes::Product product;
  std::vector<BayesNote> notes;
};

}  // namespace ogive
