// The rows that count in a fit or an evaluation.
#pragma once

#include <ogive/table.h>

#include <optional>
#include <string>
#include <vector>

#include "engine/table/cells.h"

namespace ogive {

struct SkippedRows {
  /// All that were looked at.
  Index rows = 0;
  Index unlabelled = 0;
  Index weightless = 0;
  std::string first_unlabelled = {};

  void fields(auto& visit) { visit(rows, unlabelled, weightless, first_unlabelled); }
  void merge(const SkippedRows& later);

  [[nodiscard]] Index kept() const { return rows - unlabelled - weightless; }
  /// Throws `InputError` if no row of the table with this name is left.
  void require_some(const std::string& table) const;
  void add_notes(Notes& notes) const;
};

/// The rows that have all their `labels` and whose weight is not 0; the others are added to
/// `total`. Throws `InputError` for a weight that is missing or negative.
Rows labelled_rows(const Table& table, const std::vector<Cells>& labels,
                   std::optional<Index> weight, SkippedRows& total);

}  // namespace ogive
