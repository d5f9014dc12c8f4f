// The Hessian's diagonal, after each column is centred on its curvature-weighted mean m_j:
//
//   M^-1 g = (u, g_b / H_bb - m . u),   u_j = (g_j - m_j g_b) / (sum_i h_i (z_ij - m_j)^2 + l2_j)
//
// The columns of a one-hot field add up to the intercept's, so only the prior curves their common
// direction, which a diagonal would miss. A field's block is a diagonal less a matrix of rank one,
// and is inverted exactly (Sherman and Morrison). With no intercept, so is the whole: the diagonal
// plus (sum_i h_i) m m'.
#pragma once

#include <memory>

#include "engine/objectives/regression/passes.h"

namespace ogive::regression {

/// Holds on to `problem`.
std::shared_ptr<const Curvature> diagonal_curvature(const Problem& problem, Moments moments);

}  // namespace ogive::regression
