// A run of rows, and where such runs come from.
#pragma once

#include <ogive/matrix_view.h>

#include <functional>

#include "kernels/rows.h"

namespace ogive {

/// Matrices with the same rows. All but the features are dense, and may be absent.
struct RowData {
  MatrixView features = {};
  MatrixView targets = {};
  MatrixView weights = {};
  MatrixView offsets = {};
  MatrixView clusters = {};
};

/// Some rows of matrices that are in memory for the length of a call.
struct Shard : RowData {
  kernels::RowSet rows;
  /// The number, in the whole data set, of the matrices' row 0.
  Index origin = 0;

  [[nodiscard]] Shard part(Index position, Index length) const {
    return {*this, rows.part(position, length), origin};
  }
};

struct DataShape {
  Index rows = 0;
  Index columns = 0;
  /// Stored features: rows x columns where dense.
  Index entries = 0;
  Index target_columns = 0;
  bool sparse = false;

  [[nodiscard]] double entries_per_row() const {
    return rows == 0 ? 0 : static_cast<double>(entries) / static_cast<double>(rows);
  }
};

using ShardVisitor = std::function<void(const Shard&)>;

/// The seam between models and storage: nothing above it knows where rows live.
class ShardSource {
 public:
  virtual ~ShardSource() = default;

  [[nodiscard]] virtual DataShape shape() const = 0;
  /// Cuts the rows into `parts` of about equal work, and visits the shards of one, in order.
  /// Called from several threads at once.
  virtual void visit(Index part, Index parts, const ShardVisitor& visitor) const = 0;
};

}  // namespace ogive
