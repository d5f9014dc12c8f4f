// A table as a run of smaller ones with the same columns, of which one at a time is at hand.
#pragma once

#include <ogive/table.h>

#include <functional>
#include <memory>
#include <vector>

#include "engine/runtime/packing.h"
#include "engine/runtime/peers.h"
#include "engine/table/cells.h"

namespace ogive {

/// With ranks, each has its own pieces, which follow those of the lower ranks. There is always one
/// at least, though it may have no rows. A column may be text in one and numbers in another.
class Pieces {
 public:
  Pieces() = default;
  /// Borrows the one piece.
  explicit Pieces(const Table& table);

  void add(std::shared_ptr<const Table> table);
  /// `load` makes the piece anew for each pass.
  void add(Index rows, std::function<Table()> load);

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] bool empty() const { return pieces_.empty(); }
  /// The only piece, if there is just one and it is in memory; otherwise null.
  [[nodiscard]] const Table* only() const;
  void for_each(const std::function<void(const Table&)>& visit) const;
  /// The last pass, which lets go of each piece after its visit.
  void use_up(const std::function<void(const Table&)>& visit) const;

  /// The reader's, for all pieces of all ranks.
  Notes notes;
  /// The limit on memory, which whatever is made from the pieces keeps alive too.
  std::shared_ptr<const void> limit;

 private:
  struct Piece {
    std::shared_ptr<const Table> held = {};
    std::function<Table()> load = {};
  };

  static void show(const Piece& piece, const std::function<void(const Table&)>& visit);

  mutable std::vector<Piece> pieces_;
  Index rows_ = 0;
};

/// A table's name, header and column names, with no rows.
Table head_of(const Table& table);

/// Makes `places` locate these rows of the piece, as its next ones.
void add_places(const Table& piece, const Rows& rows, Table& places);

/// Makes what one rank found in its rows into what all found. A `Part` can be packed, and has
/// `merge(later)`; in a vector, each merges with its counterpart.
template <class Part>
void merge_ranks(const Peers& peers, Part& part) {
  if (peers.size() == 1) return;
  const std::vector<std::string> all = peers.gather(packed(part));
  part = unpacked<Part>(all[0]);
  for (std::size_t rank = 1; rank < all.size(); ++rank) {
    const auto later = unpacked<Part>(all[rank]);
    if constexpr (requires { part.merge(later); }) {
      part.merge(later);
    } else {
      for (std::size_t i = 0; i < part.size(); ++i) part[i].merge(later.at(i));
    }
  }
}

}  // namespace ogive
