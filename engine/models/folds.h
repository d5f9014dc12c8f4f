// Splits rows for cross-validation.
#pragma once

#include <ogive/path.h>

#include <vector>

#include "engine/data/shard.h"
#include "engine/runtime/peers.h"

namespace ogive {

/// For each fold, its held-out rows in rising order. Rows of weight zero are in none. With
/// `stratified`, each class of `data.targets` is spread evenly, and a class's only row is never
/// held out. Throws `OptionError` or `InputError` if a fold would be empty or would take a whole
/// class. The folds do not depend on how the rows are shared among ranks.
std::vector<Buffer<Index>> held_out_rows(const RowData& data, bool stratified,
                                         const FoldOptions& options, Index seed,
                                         const Peers& peers = Peers(nullptr));

}  // namespace ogive
