// Finds a table's levels among the trained ones.
#pragma once

#include <ogive/table.h>

#include <string>
#include <unordered_map>
#include <vector>

#include "engine/table/dictionary.h"
#include "engine/table/levels.h"

namespace ogive {

class LevelIndex {
 public:
  static constexpr double kUnseen = -1;

  /// `levels` must outlive the index. Throws `InputError` if one is there twice.
  LevelIndex(const std::vector<std::string>& levels, Merging merging);

  /// For each level of `column`: its trained position, NaN if it means missing, or `kUnseen`.
  [[nodiscard]] std::vector<double> positions(const Column& column, char decimal) const;
  [[nodiscard]] const Dictionary& exact() const { return exact_; }

 private:
  [[nodiscard]] double position(std::string_view level, char decimal) const;

  Merging merging_;
  Dictionary exact_;
  Dictionary loose_;
  std::vector<double> loose_positions_;
  std::unordered_map<double, double> by_value_;
};

}  // namespace ogive
