#include "engine/table/cells.h"

#include <fmt/format.h>
#include <ogive/errors.h>

#include <unordered_map>

#include "engine/table/numbers.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

template <class T>
void gather(const MatrixView& view, const Rows& rows, Index first, Index count, double* out) {
  const T* values = static_cast<const T*>(view.values);
  const Index stride = view.row_stride;
  if (rows.kept.empty() && stride == 1) {
    std::copy_n(values + first, count, out);
  } else if (rows.kept.empty() && first + count + kBlockRows <= rows.count) {
    // Processors do not foresee a walk down one column of wide rows after another.
    for (Index i = first; i < first + count; ++i) {
      __builtin_prefetch(&values[(i + kBlockRows) * stride], 0, 2);
      *out++ = static_cast<double>(values[i * stride]);
    }
  } else if (rows.kept.empty()) {
    for (Index i = 0; i < count; ++i) out[i] = static_cast<double>(values[(first + i) * stride]);
  } else {
    const Index* kept = &rows.kept[first];
    for (Index i = 0; i < count; ++i) out[i] = static_cast<double>(values[kept[i] * stride]);
  }
}

[[noreturn]] void fail_code() {
  throw InputError("a text column holds a code past its last level");
}

}  // namespace

Cells::Cells(const Column& column)
    : values_(column.values), levels_(std::ssize(column.levels)), is_text_(column.is_text) {}

Cells::Cells(const Column& column, std::vector<double> meanings) : Cells(column) {
  meanings_ = std::move(meanings);
}

void Cells::read(const Rows& rows, Index first, Index count, double* out) const {
  // The readers' own form.
  if (meanings_ && values_.type == Type::int32 && values_.row_stride == 1 && rows.kept.empty()) {
    const std::int32_t* codes = static_cast<const std::int32_t*>(values_.values) + first;
    const double* meanings = meanings_->data();
    for (Index i = 0; i < count; ++i) {
      if (codes[i] >= levels_) fail_code();
      out[i] = codes[i] < 0 ? kMissing : meanings[codes[i]];
    }
    return;
  }
  // In the order of `Type`.
  constexpr std::array kGather = {gather<double>, gather<float>, gather<std::int64_t>,
                                  gather<std::int32_t>, gather<std::uint8_t>};
  kGather.at(static_cast<std::size_t>(values_.type))(values_, rows, first, count, out);
  if (!is_text_) return;
  const auto levels = static_cast<double>(levels_);
  for (Index i = 0; i < count; ++i) {
    if (out[i] >= levels) fail_code();
    if (!(out[i] >= 0)) {
      out[i] = kMissing;
    } else if (meanings_) {
      out[i] = (*meanings_)[static_cast<Index>(out[i])];
    }
  }
}

std::optional<Index> Cells::find(const Rows& rows, const std::function<bool(double)>& test) const {
  for (Index row = 0; row < rows.count; ++row) {
    double value = 0;
    read(rows, row, 1, &value);
    if (test(value)) return rows.source(row);
  }
  return std::nullopt;
}

std::string spelling_of(double value, char decimal) {
  std::string text = fmt::to_string(value);
  std::replace(text.begin(), text.end(), '.', decimal);
  return text;
}

TextColumn::TextColumn(const Column& column, char decimal) : source_(&column) {
  if (column.is_text) return;
  made_ = std::make_shared<Made>();
  made_->column.name = column.name;
  made_->column.is_text = true;
  made_->codes.assign(column.values.rows, -1);
  std::vector<std::string>& levels = made_->column.levels;
  std::unordered_map<std::uint64_t, std::int32_t> codes;
  Cells(column).for_each({column.values.rows}, [&](Index row, double value) {
    if (std::isnan(value)) return;
    value += 0.0;  // -0 is 0.
    const auto [entry, added] =
        codes.try_emplace(std::bit_cast<std::uint64_t>(value), codes.size());
    if (added) {
      levels.push_back(column.values.type == Type::float32 && value != std::floor(value)
                           ? fmt::to_string(static_cast<float>(value))
                           : spelling_of(value, decimal));
    }
    made_->codes[row] = entry->second;
  });
  made_->column.values = made_->codes;
}

std::vector<Index> count_levels(const Column& column, const Rows& rows) {
  std::vector<Index> counts(column.levels.size());
  Cells(column).for_each(rows, [&](Index /*row*/, double level) {
    if (level >= 0) ++counts[static_cast<Index>(level)];
  });
  return counts;
}

Index row_of_level(const Column& column, const Rows& rows, Index level) {
  const auto holds_it = [&](double value) { return value == static_cast<double>(level); };
  return Cells(column).find(rows, holds_it).value_or(0);
}

RowParts::RowParts(Index rows, Index columns) : rows_(rows), columns_(columns) {
  // Partial results are kept for each part, so their number is bounded.
  constexpr Index kMostParts = 256;
  part_rows_ = (rows / (kMostParts * kBlockRows) + 4) * kBlockRows;
}

void RowParts::for_each_block(const Executor& executor,
                              const std::function<void(Index, Index, Index)>& task) const {
  executor.for_each(count(), static_cast<double>(rows_ * columns_), [&](Index part) {
    const Index end = std::min(rows_, (part + 1) * part_rows_);
    for (Index first = part * part_rows_; first < end; first += kBlockRows) {
      task(part, first, std::min(kBlockRows, end - first));
    }
  });
}

void check_shape(const Table& table) {
  for (const Column& column : table.columns) {
    const MatrixView& values = column.values;
    if (values.rows != table.rows || values.columns != 1 || values.is_sparse() ||
        (values.values == nullptr && table.rows > 0)) {
      throw InputError(fmt::format("column {} must be one dense column of {}",
                                   in_quotes(column.name), count_of(table.rows, "row")));
    }
  }
}

}  // namespace ogive
