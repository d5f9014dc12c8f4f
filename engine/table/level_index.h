// Finds a table's levels among the trained ones.
#pragma once

#include <ogive/table.h>

#include <memory>
#include <mutex>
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

  /// Needed only for a spelling that training never saw, so built at the first such one.
  struct OtherSpellings {
    std::once_flag built;
    Dictionary loose;
    std::vector<double> loose_positions;
    std::unordered_map<double, double> by_value;
  };
  [[nodiscard]] const OtherSpellings& other_spellings() const;

  const std::vector<std::string>* levels_;
  Merging merging_;
  Dictionary exact_;
  std::unique_ptr<OtherSpellings> others_ = std::make_unique<OtherSpellings>();
};

}  // namespace ogive
