// Evaluations that also gather a regression's Hessian, and factor it.
#pragma once

#include <span>

#include "engine/objectives/regression/costs.h"

namespace ogive::regression {

/// By Cholesky's method on the Gram matrices of `plan`, or by QR where an exact plan proves too
/// ill-conditioned for that.
Point evaluate_with_hessian(const Problem& problem, Vector x, const HessianPlan& plan,
                            bool guarded);

/// By a QR factorization of the weighted rows: each shard's triangle is merged with the next
/// (Demmel, Grigori, Hoemmen and Langou, "Communication-optimal parallel and sequential QR and LU
/// factorizations", 2012).
Point evaluate_with_qr(const Problem& problem, Vector x);

/// See `Objective`.
Vector hessian_among(const Problem& problem, const Point& point, std::span<const Index> parameters);
double cost_among(const Problem& problem, std::span<const Index> parameters);

}  // namespace ogive::regression
