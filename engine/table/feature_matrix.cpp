#include "engine/table/feature_matrix.h"

#include <cmath>
#include <utility>

#include "engine/table/numbers.h"
#include "engine/table/numeric_cells.h"

namespace ogive {
namespace {

// Calls `put(row in the block, column, value)` for what one feature adds to the matrix. In each
// row, the columns rise.
template <class Put>
void emit(const Feature& feature, Form form, ConstSpan cells, Gaps& gaps, const Put& put) {
  const TermBlock block = feature.block;
  const Index last = block.first + block.count - 1;
  const Index baseline = form == Form::baseline ? 1 : 0;
  const bool is_number = block.kind == ColumnKind::number;
  for (Index row = 0; row < std::ssize(cells); ++row) {
    const double value = cells[row];
    if (std::isnan(value)) {
      if (feature.words) continue;
      ++gaps.missing;
      if (form == Form::codes || is_number) {
        put(row, block.first, form == Form::codes ? kMissing : feature.trained->mean);
      }
      if (form != Form::codes && feature.trained->has_missing) put(row, last, 1.0);
    } else if (is_number) {
      if (is_out_of_range(value)) ++gaps.out_of_range;
      put(row, block.first, value);
    } else if (feature.words) {
      for (const WordCount word : feature.words->of_text(static_cast<Index>(value))) {
        put(row, block.first + word.word, word.count);
      }
    } else if (value < 0) {
      ++gaps.unseen;
      if (form == Form::codes) put(row, block.first, kMissing);
    } else if (form == Form::codes) {
      put(row, block.first, value);
    } else if (static_cast<Index>(value) >= baseline) {
      put(row, block.first + static_cast<Index>(value) - baseline, 1.0);
    }
  }
}

class Writer {
 public:
  Writer(const std::vector<Feature>& features, Form form, const Rows& rows,
         const Executor& executor)
      : features_(features), form_(form), rows_(rows), executor_(executor) {}

  // `start(first row, rows)` begins a block and returns its `put`.
  template <class Start>
  std::vector<Gaps> pass(const Start& start) const {
    const Index width = std::ssize(features_);
    const RowParts parts(rows_.count, 2 * width);
    std::vector<Gaps> partial(parts.count() * width);
    parts.for_each_block(executor_, [&](Index part, Index first, Index count) {
      const auto put = start(first, count);
      std::array<double, kBlockRows> cells = {};
      for (Index i = 0; i < width; ++i) {
        features_[i].cells.read(rows_, first, count, cells.data());
        emit(features_[i], form_, ConstSpan(cells).first(count), partial[part * width + i], put);
      }
    });
    std::vector<Gaps> totals(width);
    for (Index i = 0; i < std::ssize(partial); ++i) totals[i % width].merge(partial[i]);
    return totals;
  }

 private:
  const std::vector<Feature>& features_;
  Form form_;
  const Rows& rows_;
  const Executor& executor_;
};

std::vector<Gaps> write_dense(const Writer& writer, Index rows, Index width, OwnedMatrix& matrix) {
  double* const values = matrix.add_dense_rows(rows, width);
  return writer.pass([&](Index first, Index count) {
    double* block = values + first * width;
    std::fill_n(block, count * width, 0.0);
    return [=](Index row, Index column, double value) { block[row * width + column] = value; };
  });
}

std::vector<Gaps> write_sparse(const Writer& writer, Index rows, Index width, bool all_ones,
                               OwnedMatrix& matrix) {
  // Entry `row + 1` first holds the row's size, then its start, and once it is written, its end.
  Index* cursors = matrix.add_sparse_rows(rows, width) + 1;
  writer.pass([&](Index first, Index count) {
    std::fill_n(cursors + first, count, 0);
    return [=](Index row, Index /*column*/, double value) {
      cursors[first + row] += value != 0 ? 1 : 0;
    };
  });
  Index entries = cursors[-1];
  for (Index row = 0; row < rows; ++row) entries += std::exchange(cursors[row], entries);
  matrix.indices.resize(entries);
  if (!all_ones) matrix.values.resize(entries);
  return writer.pass([&](Index first, Index /*count*/) {
    return [=, indices = matrix.indices.data(), values = matrix.values.data()](
               Index row, Index column, double value) {
      if (value == 0) return;
      const Index at = cursors[first + row]++;
      indices[at] = static_cast<std::int32_t>(column);
      if (!all_ones) values[at] = value;
    };
  });
}

}  // namespace

std::vector<Gaps> append_features(const std::vector<Feature>& features, Form form, const Rows& rows,
                                  const Executor& executor, OwnedMatrix& matrix) {
  // A stored entry costs a fit about this many times what a dense cell does.
  constexpr Index kSparseCost = 4;
  Index width = 0;
  bool words = false;
  bool all_ones = form != Form::codes;
  for (const Feature& feature : features) {
    width += feature.block.count;
    words = words || feature.words;
    all_ones = all_ones && feature.block.kind == ColumnKind::category;
  }
  const Writer writer(features, form, rows, executor);
  const bool sparse = words || width > kSparseCost * std::ssize(features) + 16;
  return sparse ? write_sparse(writer, rows.count, width, all_ones, matrix)
                : write_dense(writer, rows.count, width, matrix);
}

}  // namespace ogive
