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
  Index out_of_range = 0;

  void fields(auto& visit) { visit(missing, unseen, out_of_range); }
  void merge(const Gaps& later) {
    missing += later.missing;
    unseen += later.unseen;
    out_of_range += later.out_of_range;
  }
};

/// Adds the rows to `matrix`, and returns each feature's gaps.
std::vector<Gaps> append_features(const std::vector<Feature>& features, Form form, const Rows& rows,
                                  const Executor& executor, OwnedMatrix& matrix);

}  // namespace ogive
