// What every model's predictions check, and how a block of scores is written out.
#pragma once

#include <ogive/linear_models.h>

#include "engine/data/shard.h"
#include "engine/runtime/buffer.h"
#include "kernels/sweep.h"

namespace ogive {

/// Each throws `InputError` unless its first argument has the width, or the length, of its second.
void check_features(const MatrixView& x, Index columns);
void check_offsets(const MatrixView& offsets, Index outputs);
void check_room(std::span<const Index> out, Index rows);

/// Adds the offsets to a block's first scores. Throws `InputError` if one is not finite.
void finish_scores(const Shard& shard, const kernels::Block& block, Index outputs);

/// Here `scores` are laid out as a block's, and `rows` are the block's within `out`.
void write_block(const double* scores, Index columns, kernels::RowSet rows, OutputView out);
/// A tie goes to the first class, whose scores are overwritten.
void write_best_classes(double* scores, Index classes, kernels::RowSet rows, std::span<Index> out);

Vector labels_at(std::span<const Index> positions, ConstSpan classes);

}  // namespace ogive
