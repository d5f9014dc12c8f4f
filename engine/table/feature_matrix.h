// Writes a table's feature columns as one matrix.
#pragma once

#include <ogive/encoder.h>

#include <optional>
#include <vector>

#include "engine/data/owned_matrix.h"
#include "engine/table/cells.h"
#include "engine/table/words.h"

namespace ogive {

struct Feature {
  TermBlock block;
  const ColumnEncoding* trained;
  /// Numbers, trained positions of levels (negative if unseen), or the texts of `words`.
  Cells cells;
  std::optional<WordCounts> words = {};
};

struct Gaps {
  Index missing = 0;
  Index unseen = 0;
  Index infinite = 0;
};

/// Also counts each feature's `gaps`.
OwnedMatrix write_features(const std::vector<Feature>& features, Form form, const Rows& rows,
                           const Executor& executor, std::vector<Gaps>& gaps);

}  // namespace ogive
