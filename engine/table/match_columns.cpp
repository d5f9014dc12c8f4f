#include "engine/table/match_columns.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "engine/table/unicode.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

// Pairs off columns that are still free and are alone in having their key.
void match_by(std::string (*key_of)(std::string_view), const Encoding& trained, const Table& table,
              std::vector<Index>& matches) {
  std::vector<bool> taken(table.columns.size());
  std::unordered_map<std::string, Index> wanted;
  for (std::size_t i = 0; i < matches.size(); ++i) {
    if (matches[i] != kNoColumn) {
      taken[matches[i]] = true;
    } else {
      ++wanted[key_of(trained.columns[i].name)];
    }
  }
  std::unordered_map<std::string, Index> offered;
  for (Index i = 0; !wanted.empty() && i < std::ssize(taken); ++i) {
    if (taken[i]) continue;
    const auto [entry, added] = offered.try_emplace(key_of(table.columns[i].name), i);
    if (!added) entry->second = kNoColumn;
  }
  for (std::size_t i = 0; i < matches.size(); ++i) {
    if (matches[i] != kNoColumn) continue;
    const std::string key = key_of(trained.columns[i].name);
    if (wanted[key] == 1 && offered.contains(key)) matches[i] = offered[key];
  }
}

// The table may lack the labels, or those and the weight, or all that is not a feature.
std::vector<Index> match_by_position(const Encoding& trained, const Table& table) {
  std::vector<bool> present(trained.columns.size(), true);
  const auto fits = [&] {
    return std::count(present.begin(), present.end(), true) == std::ssize(table.columns);
  };
  if (!fits()) {
    for (const Index label : trained.labels) present[label] = false;
  }
  if (!fits() && trained.weight) present[*trained.weight] = false;
  if (!fits()) {
    for (std::size_t i = 0; i < present.size(); ++i) {
      present[i] = trained.columns[i].kind != ColumnKind::unused;
    }
    for (const Index offset : trained.offsets) present[offset] = true;
  }
  if (!fits()) {
    throw InputError(fmt::format(
        "{} has {}, but the training data had {}, of which {} to predict; with no header on both "
        "sides, columns are matched by position",
        name_of(table), count_of(std::ssize(table.columns), "column"), present.size(),
        trained.labels.size()));
  }
  std::vector<Index> matches(present.size(), kNoColumn);
  Index next = 0;
  for (std::size_t i = 0; i < present.size(); ++i) {
    if (present[i]) matches[i] = next++;
  }
  return matches;
}

}  // namespace

std::vector<Index> match_columns(const Encoding& trained, const Table& table) {
  if (trained.feature_indices.has_value() != table.feature_indices.has_value()) {
    throw InputError(fmt::format("{} is {}, but the model was trained on {}", name_of(table),
                                 table.feature_indices ? "LIBSVM data" : "a table",
                                 table.feature_indices ? "a table" : "LIBSVM data"));
  }
  if (!trained.has_header || !table.has_header) return match_by_position(trained, table);
  std::vector<Index> matches(trained.columns.size(), kNoColumn);
  if (std::equal(trained.columns.begin(), trained.columns.end(), table.columns.begin(),
                 table.columns.end(), [](auto& a, auto& b) { return a.name == b.name; })) {
    std::iota(matches.begin(), matches.end(), 0);
    return matches;
  }
  for (const auto key_of : {canonical, folded, name_key}) match_by(key_of, trained, table, matches);
  return matches;
}

}  // namespace ogive
