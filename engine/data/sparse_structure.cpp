#include "engine/data/sparse_structure.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>
#include <atomic>
#include <numeric>

#include "engine/runtime/limits.h"
#include "kernels/rows.h"

namespace ogive {
namespace {

using kernels::row_start;

// The same arrays, read as CSR: the transpose of a matrix that is stored by columns.
MatrixView as_stored(MatrixView sparse) {
  if (sparse.layout == Layout::sparse_columns) std::swap(sparse.rows, sparse.columns);
  sparse.layout = Layout::sparse_rows;
  return sparse;
}

void check_starts(const MatrixView& stored, std::string_view line) {
  const auto is_index = [](Type type) { return type == Type::int32 || type == Type::int64; };
  if (!is_index(stored.start_type) || !is_index(stored.index_type) || stored.starts == nullptr) {
    throw InputError("a sparse matrix needs starts and indices of type int32 or int64");
  }
  Index previous = 0;
  for (Index row = 0; row <= stored.rows; ++row) {
    const Index start = row_start(stored, row);
    if (start < previous) {
      throw InputError(fmt::format("sparse matrix: the starts fall at {} {}", line, row));
    }
    previous = start;
  }
  if (previous > 0 && stored.indices == nullptr) {
    throw InputError("sparse matrix: the indices are a null pointer");
  }
}

// The usual case, in loops that vectorize: indices are in range and fall only between rows.
template <class Position>
bool is_sorted_in_range(const MatrixView& stored, const Position* indices, Index first, Index end) {
  const Index begin = row_start(stored, first);
  const Index stop = row_start(stored, end);
  if (begin == stop) return true;
  // A count as narrow as the indices vectorizes best.
  if (stop - begin > std::numeric_limits<Position>::max()) return false;
  Position falls = 0;
  for (Index at = begin + 1; at < stop; ++at) falls += indices[at] <= indices[at - 1];
  bool in_range = true;
  for (Index row = first; row < end; ++row) {
    const Index start = row_start(stored, row);
    const Index next = row_start(stored, row + 1);
    if (start == next) continue;
    in_range &= indices[start] >= 0 && indices[next - 1] < stored.columns;
    if (start > begin) falls -= indices[start] <= indices[start - 1];
  }
  return in_range && falls == 0;
}

bool repeats_an_index(const MatrixView& stored, kernels::RowSet rows, std::string_view line) {
  constexpr Index kBits = 64;
  std::vector<std::uint64_t> seen(stored.columns / kBits + 1);
  bool repeats = false;
  for (Index row = rows.first; row < rows.first + rows.count; ++row) {
    kernels::for_each_entry(stored, {row, 1}, [&](Index, Index column, double) {
      if (column < 0 || column >= stored.columns) {
        throw InputError(fmt::format("sparse matrix: {} {} has index {}, outside 0 to {}", line,
                                     row, column, stored.columns - 1));
      }
      const std::uint64_t bit = std::uint64_t{1} << (column % kBits);
      repeats |= (seen[column / kBits] & bit) != 0;
      seen[column / kBits] |= bit;
    });
    kernels::for_each_entry(stored, {row, 1},
                            [&](Index, Index column, double) { seen[column / kBits] = 0; });
  }
  return repeats;
}

bool check_indices(const MatrixView& stored, std::string_view line, const Executor& executor) {
  // A task's indices stay in L2 between the loops that read them.
  constexpr Index kEntriesPerTask = 1 << 16;
  const Index entries = row_start(stored, stored.rows) - row_start(stored, 0);
  const Index tasks =
      std::min(stored.rows, entries / std::max(kEntriesPerTask, stored.columns / 64) + 1);
  std::atomic<bool> repeats = false;
  executor.for_each(tasks, 0.2 * static_cast<double>(entries), [&](Index task) {
    const Index first = stored.rows * task / tasks;
    const Index end = stored.rows * (task + 1) / tasks;
    kernels::with_sparse_types(stored, [&](auto /*values*/, const auto* indices) {
      if (is_sorted_in_range(stored, indices, first, end)) return;
      if (repeats_an_index(stored, {first, end - first}, line)) repeats = true;
    });
  });
  return repeats;
}

// A counting sort, which leaves each row of the result in order, with its repeats added up.
OwnedMatrix transposed(const MatrixView& stored) {
  OwnedMatrix result{.rows = stored.columns, .columns = stored.rows};
  result.starts.assign(result.rows + 1, 0);
  std::vector<Index> last_seen(result.rows, -1);
  kernels::for_each_entry(stored, {0, stored.rows}, [&](Index row, Index column, double) {
    result.starts[column + 1] += std::exchange(last_seen[column], row) != row;
  });
  std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
  result.indices.resize(result.starts.back());
  result.values.resize(result.starts.back());
  std::vector<Index> ends(result.starts.begin(), result.starts.end() - 1);
  kernels::for_each_entry(stored, {0, stored.rows}, [&](Index row, Index column, double value) {
    Index& end = ends[column];
    if (end > result.starts[column] && result.indices[end - 1] == row) {
      result.values[end - 1] += value;
    } else {
      result.indices[end] = static_cast<std::int32_t>(row);
      result.values[end++] = value;
    }
  });
  return result;
}

}  // namespace

void MatrixView::require_compressed(bool compressed) {
  if (!compressed) throw InputError("the sparse matrix has gaps; call makeCompressed() on it");
}

std::optional<OwnedMatrix> as_plain_rows(const MatrixView& sparse, const Executor& executor) {
  if (sparse.columns > kMostTerms) {
    throw InputError(
        fmt::format("the matrix has {} columns; the limit is {}", sparse.columns, kMostTerms));
  }
  const bool by_columns = sparse.layout == Layout::sparse_columns;
  const std::string_view line = by_columns ? "column" : "row";
  const MatrixView stored = as_stored(sparse);
  check_starts(stored, line);
  const bool repeats = check_indices(stored, line, executor);
  if (by_columns) return transposed(stored);
  if (!repeats) return std::nullopt;
  if (sparse.rows > kMostTerms) {
    throw InputError("sparse matrix: a row repeats an index; add up the repeats first");
  }
  return transposed(transposed(stored).view());
}

}  // namespace ogive
