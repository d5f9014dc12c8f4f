// A sweep and a loss in one loop, for one output on narrow dense rows: the commonest large problem.
//
// Memory runs at full speed only while requests for it never pause. A sweep's three stages pause
// them for too long, so here the stages take turns every few rows, each on rows of its own.
#pragma once

#include "kernels/row_losses.h"
#include "kernels/sweep.h"

namespace ogive::kernels {

/// Whether `fused_sweep` can do this job, and is the faster way.
bool can_fuse(const Sweep& job, RowSet rows);

Index fused_scratch(const Sweep& job);

/// Sweeps whole blocks of `kBlockRows` rows, with the squared or the logistic loss, and returns the
/// loss's sum. Before each block, `prepare` gives its targets, weights and the room for its slopes,
/// and may add offsets to its scores; after each, `inspect` is called if it is given.
double fused_sweep(const Sweep& job, RowSet rows, bool squared, double* scratch,
                   const std::function<LossBlock(const Block&)>& prepare,
                   const BlockFunction& inspect);

}  // namespace ogive::kernels
