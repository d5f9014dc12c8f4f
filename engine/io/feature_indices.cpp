#include "engine/io/feature_indices.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>

#include "engine/runtime/limits.h"
#include "engine/table/sparse_features.h"

namespace ogive {

FeatureIndices assign_columns(OwnedMatrix& matrix, bool has_index_0, Index largest_index,
                              bool whole) {
  const auto index_of = [](std::int32_t stored) { return static_cast<std::uint32_t>(stored) + 1; };
  FeatureIndices indices = {.first = has_index_0 ? 0 : 1};
  if (!worth_listing(largest_index, whole ? std::ssize(matrix.indices) : kMostTerms)) {
    indices.count = largest_index + 1 - indices.first;
    if (has_index_0) {
      for (std::int32_t& stored : matrix.indices) ++stored;
    }
  } else {
    std::vector<std::uint32_t> used(matrix.indices.size());
    std::transform(matrix.indices.begin(), matrix.indices.end(), used.begin(), index_of);
    std::sort(used.begin(), used.end());
    used.erase(std::unique(used.begin(), used.end()), used.end());
    indices.count = std::ssize(used);
    if (indices.count > kMostTerms) {
      throw InputError(fmt::format("the data has more features than the limit of {}", kMostTerms));
    }
    for (std::int32_t& stored : matrix.indices) {
      stored = static_cast<std::int32_t>(
          std::lower_bound(used.begin(), used.end(), index_of(stored)) - used.begin());
    }
    indices.listed.assign(used.begin(), used.end());
  }
  matrix.columns = indices.count;
  return indices;
}

}  // namespace ogive
