// What one feature column is: a number, a category, words, or of no use.
#pragma once

#include <ogive/encoder.h>

#include <optional>

#include "engine/table/cells.h"
#include "engine/table/column_roles.h"
#include "engine/table/identifiers.h"

namespace ogive {

struct LearntFeature {
  /// A number's `mean` and `has_missing` are left for one pass over all of them.
  ColumnEncoding encoding = {};
  /// Set for a number.
  std::optional<Cells> numbers = {};
  Oddity oddity = Oddity::none;
  Notes notes = {};
};

struct TrainingRows {
  const Table& table;
  const Rows& rows;
  const EncodingOptions& options;
  const Executor& executor;
  bool one_feature = false;
};

LearntFeature learn_feature(const TrainingRows& training, Index column, Role role);

}  // namespace ogive
