#include "engine/models/folds.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <cmath>
#include <map>

#include "engine/runtime/random.h"

namespace ogive {
namespace {

using Strata = std::map<double, std::vector<Index>>;
constexpr Index kNoFold = -1;

std::vector<Index> given_folds(const MatrixView& assignment, Index rows, const Strata& strata) {
  if (assignment.is_sparse() || assignment.rows != rows || assignment.columns != 1) {
    throw InputError(
        fmt::format("the assignment of folds must be one dense column of {} rows", rows));
  }
  std::vector<Index> fold_of(rows, kNoFold);
  for (const auto& [label, members] : strata) {
    bool spread = false;
    for (const Index row : members) {
      const double fold = kernels::element(assignment, row);
      if (!(fold >= 0 && fold < static_cast<double>(rows) && fold == std::floor(fold))) {
        throw InputError(
            fmt::format("row {} (counted from 0) has the fold {}; number folds from 0", row, fold));
      }
      fold_of[row] = static_cast<Index>(fold);
      spread |= fold_of[row] != fold_of[members[0]];
    }
    if (!spread) {
      throw InputError(fmt::format("fold {} holds all the rows{}, which leaves none to train on",
                                   fold_of[members[0]],
                                   strata.size() > 1 ? fmt::format(" of class {}", label) : ""));
    }
  }
  return fold_of;
}

std::vector<Index> drawn_folds(Index folds, Index rows, Strata& strata, Index seed) {
  std::vector<Index> fold_of(rows, kNoFold);
  Random random(seed);
  Index dealt = 0;
  for (auto& [label, members] : strata) {
    if (members.size() < 2) continue;
    random.shuffle(members);
    for (const Index row : members) fold_of[row] = dealt++ % folds;
  }
  if (dealt < folds) {
    throw OptionError(
        fmt::format("{} folds are more than the {} rows that can be held out", folds, dealt));
  }
  return fold_of;
}

}  // namespace

std::vector<std::vector<Index>> held_out_rows(const RowData& data, bool stratified,
                                              const FoldOptions& options, Index seed) {
  if (options.assignment.absent() && options.folds < 2) {
    throw OptionError(
        fmt::format("cross-validation needs at least 2 folds, not {}", options.folds));
  }
  const Index rows = data.features.rows;
  Strata strata;
  for (Index row = 0; row < rows; ++row) {
    if (!data.weights.absent() && kernels::element(data.weights, row) == 0) continue;
    strata[stratified ? kernels::element(data.targets, row) : 0].push_back(row);
  }
  const std::vector<Index> fold_of = options.assignment.absent()
                                         ? drawn_folds(options.folds, rows, strata, seed)
                                         : given_folds(options.assignment, rows, strata);
  std::vector<std::vector<Index>> held_out;
  for (Index row = 0; row < rows; ++row) {
    if (fold_of[row] == kNoFold) continue;
    if (fold_of[row] >= std::ssize(held_out)) held_out.resize(fold_of[row] + 1);
    held_out[fold_of[row]].push_back(row);
  }
  std::erase_if(held_out, [](const std::vector<Index>& fold) { return fold.empty(); });
  return held_out;
}

}  // namespace ogive
