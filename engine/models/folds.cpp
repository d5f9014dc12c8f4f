#include "engine/models/folds.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "engine/data/row_values.h"
#include "engine/runtime/random.h"

namespace ogive {
namespace {

constexpr Index kNoFold = -1;

struct Stratum {
  /// This rank's rows.
  Buffer<Index> members;
  /// The members on lower ranks, and on all.
  Index before = 0;
  Index total = 0;
};
using Strata = std::map<double, Stratum>;

Strata strata_of(const RowData& data, bool stratified, const Peers& peers) {
  Strata strata;
  for (Index row = 0; row < data.features.rows; ++row) {
    if (row_weight(data, row) == 0) continue;
    strata[stratified ? kernels::element(data.targets, row) : 0].members.push_back(row);
  }
  Vector sizes;
  for (const auto& [label, stratum] : strata) {
    sizes.insert(sizes.end(), {label, static_cast<double>(stratum.members.size())});
  }
  const std::vector<Vector> all = peers.gather(std::move(sizes));
  for (int rank = 0; rank < peers.size(); ++rank) {
    for (std::size_t at = 0; at < all[rank].size(); at += 2) {
      Stratum& stratum = strata[all[rank][at]];
      if (rank == peers.rank()) stratum.before = stratum.total;
      stratum.total += static_cast<Index>(all[rank][at + 1]);
    }
  }
  return strata;
}

// Numbers the folds that hold a row from 0, and returns how many there are.
Index take_folds(const MatrixView& assignment, const Strata& strata, const Peers& peers,
                 Buffer<Index>& fold_of) {
  const Index rows = std::ssize(fold_of);
  if (assignment.is_sparse() || assignment.rows != rows || (rows > 0 && assignment.columns != 1)) {
    throw InputError(
        fmt::format("the assignment of folds must be one dense column of {} rows", rows));
  }
  const double all_rows = peers.merge({static_cast<double>(rows)})[0];
  std::map<double, Index> numbers;
  for (const auto& [label, stratum] : strata) {
    std::set<double> folds;
    for (const Index row : stratum.members) {
      const double fold = kernels::element(assignment, row);
      if (!(fold >= 0 && fold < all_rows && fold == std::floor(fold))) {
        throw InputError(
            fmt::format("row {} (counted from 0) has the fold {}; number folds from 0", row, fold));
      }
      folds.insert(fold);
    }
    for (const Vector& own : peers.gather(Vector(folds.begin(), folds.end()))) {
      folds.insert(own.begin(), own.end());
    }
    if (folds.size() < 2) {
      throw InputError(fmt::format("fold {} holds all the rows{}, which leaves none to train on",
                                   *folds.begin(),
                                   strata.size() > 1 ? fmt::format(" of class {}", label) : ""));
    }
    for (const double fold : folds) numbers[fold] = 0;
  }
  Index count = 0;
  for (auto& entry : numbers) entry.second = count++;
  for (const auto& [label, stratum] : strata) {
    for (const Index row : stratum.members)
      fold_of[row] = numbers[kernels::element(assignment, row)];
  }
  return count;
}

// Every rank shuffles all of a stratum's places, so that the folds do not depend on the shares.
Index draw_folds(Index folds, const Strata& strata, Index seed, Buffer<Index>& fold_of) {
  Random random(seed);
  Index dealt = 0;
  for (const auto& [label, stratum] : strata) {
    if (stratum.total < 2) continue;
    Buffer<Index> places(stratum.total);
    std::iota(places.begin(), places.end(), -stratum.before);
    random.shuffle(places);
    for (const Index place : places) {
      if (place >= 0 && place < std::ssize(stratum.members)) {
        fold_of[stratum.members[place]] = dealt % folds;
      }
      ++dealt;
    }
  }
  if (dealt < folds) {
    throw OptionError(
        fmt::format("{} folds are more than the {} rows that can be held out", folds, dealt));
  }
  return folds;
}

}  // namespace

std::vector<Buffer<Index>> held_out_rows(const RowData& data, bool stratified,
                                         const FoldOptions& options, Index seed,
                                         const Peers& peers) {
  const bool given = peers.any(!options.assignment.absent());
  if (!given && options.folds < 2) {
    throw OptionError(
        fmt::format("cross-validation needs at least 2 folds, not {}", options.folds));
  }
  const Strata strata = strata_of(data, stratified, peers);
  Buffer<Index> fold_of(data.features.rows, kNoFold);
  std::vector<Buffer<Index>> held_out(given ? take_folds(options.assignment, strata, peers, fold_of)
                                            : draw_folds(options.folds, strata, seed, fold_of));
  for (Index row = 0; row < data.features.rows; ++row) {
    if (fold_of[row] != kNoFold) held_out[fold_of[row]].push_back(row);
  }
  return held_out;
}

}  // namespace ogive
