// Finding the columns that are to blame.
#pragma once

#include <ogive/inference.h>

#include <functional>

#include "engine/models/regression_fit.h"

namespace ogive::inference {

/// Finds constant columns and leaks. Each check reads a few rows first, and all only if it must.
void check_columns(const regression::Problem& problem, const std::vector<Category>& categories,
                   Diagnosis& diagnosis);

/// Of the columns themselves, whatever the loss and the prior; a complete category's sum does not
/// count. Finds nothing where that is dear.
std::vector<Collinearity> collinear_columns(const regression::Problem& problem,
                                            const std::vector<Category>& categories);

/// For a classifier that has not converged: names the columns that separate its classes, if any do,
/// and then sets `Stop::no_finite_optimum`.
void check_separation(const regression::RegressionObjective& objective,
                      const std::vector<Category>& categories, RegressionFit& fit,
                      Diagnosis& diagnosis);

/// `Summary::reason`, given the separating columns as a list in words.
std::string separation_reason(const Diagnosis& diagnosis, const std::string& columns, bool several);

/// Whether an exact Hessian goes unnoticed beside reading the rows and fitting them.
bool has_cheap_hessian(const regression::Problem& problem);

}  // namespace ogive::inference
