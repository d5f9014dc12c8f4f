// Computes partial results in parallel and merges them along a fixed binary tree, so that the
// bits of the result depend on the number of parts and on nothing else.
#pragma once

#include <functional>

#include "engine/runtime/buffer.h"
#include "engine/runtime/executor.h"

namespace ogive {

/// Folds the result of later parts into that of earlier ones. A partial result is a flat array of
/// doubles, so it can cross a network as it is.
using Merge = std::function<void(Span earlier, ConstSpan later)>;

/// The usual merge.
void add_to(Span earlier, ConstSpan later);

/// `fill(part, partial)` receives `size` zeros. At any time only about
/// threads x log2(parts) partial results exist.
Vector ordered_merge(const Executor& executor, Index parts, double nanoseconds, Index size,
                     const std::function<void(Index part, Span partial)>& fill,
                     const Merge& merge = add_to);

}  // namespace ogive
