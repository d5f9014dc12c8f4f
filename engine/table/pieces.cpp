#include "engine/table/pieces.h"

#include <utility>

#include "engine/runtime/memory_limit.h"
#include "engine/table/origins.h"

namespace ogive {

Pieces::Pieces(const Table& table) : notes(table.notes) { add({std::shared_ptr<void>(), &table}); }

void Pieces::add(std::shared_ptr<const Table> table) {
  rows_ += table->rows;
  pieces_.push_back({.held = std::move(table)});
}

void Pieces::add(Index rows, std::function<Table()> load) {
  rows_ += rows;
  pieces_.push_back({.load = std::move(load)});
}

const Table* Pieces::only() const { return pieces_.size() == 1 ? pieces_[0].held.get() : nullptr; }

void Pieces::show(const Piece& piece, const std::function<void(const Table&)>& visit) {
  if (piece.load) {
    visit(piece.load());
  } else {
    visit(*piece.held);
  }
  trim_memory();
}

void Pieces::for_each(const std::function<void(const Table&)>& visit) const {
  for (const Piece& piece : pieces_) show(piece, visit);
}

void Pieces::use_up(const std::function<void(const Table&)>& visit) const {
  for (Piece& piece : std::exchange(pieces_, {})) show(std::exchange(piece, {}), visit);
}

Table head_of(const Table& table) {
  Table head = {.has_header = table.has_header, .decimal_mark = table.decimal_mark};
  if (!table.files.empty()) head.files = {table.files[0]};
  head.columns.reserve(table.columns.size());
  for (const Column& column : table.columns) {
    head.columns.push_back({column.name, MatrixView::row_major<double>(nullptr, 0, 1)});
  }
  if (table.feature_indices) {
    static constexpr Index kStart = 0;
    head.feature_indices.emplace();
    head.features = MatrixView::sparse<double, std::int32_t>(nullptr, nullptr, &kStart, 0, 0);
  }
  return head;
}

void add_places(const Table& piece, const Rows& rows, Table& places) {
  const bool same_file =
      !piece.files.empty() && !places.files.empty() && places.files.back() == piece.files.front();
  if (same_file) places.files.pop_back();
  const Index first_file = std::ssize(places.files);
  places.files.insert(places.files.end(), piece.files.begin(), piece.files.end());
  auto origin = piece.origins.begin();
  for (Index row = 0; row < rows.count && origin != piece.origins.end();) {
    const Index source = rows.source(row);
    while (origin + 1 != piece.origins.end() && origin[1].first_row <= source) ++origin;
    add_origin(places.origins, {places.rows + row, first_file + origin->file,
                                origin->line + source - origin->first_row});
    const Index run_end = origin + 1 != piece.origins.end() ? origin[1].first_row : rows.count;
    row = rows.kept.empty() ? run_end : row + 1;
  }
  places.rows += rows.count;
}

}  // namespace ogive
