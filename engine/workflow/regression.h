// What logistic and linear regression share as families.
#pragma once

#include <ogive/inference.h>
#include <ogive/path.h>

#include "engine/workflow/family.h"
#include "engine/workflow/named_options.h"
#include "engine/workflow/regression_prior.h"

namespace ogive {

/// Every part of the family but its name, `settle`, `fit` and `load`.
Family regression_family();
Coefficients load_coefficients(const nlohmann::ordered_json& parameters);

/// The values of C that cross-validation, or else the path, tries.
PathOptions c_range(const TrainOptions& options, bool for_folds);

/// Cross-validation needs a prior. This is one that holds no weight, for the fit that has none.
FitOptions with_idle_prior(FitOptions options, const TrainingData& data);

/// Puts what the fit found about its columns in words, by their names.
void add_diagnosis(const TrainingData& data, Training& training);

/// `fit`, `path` and `cross_validate` are the library's functions for the model, and `Wrapper` is
/// its `Predictor`.
template <class Wrapper>
Training fit_regression(const TrainingData& data, const TrainOptions& options, const auto& fit,
                        const auto& path, const auto& cross_validate) {
  Training training;
  FitOptions numbered = fit_options_for(data, options.model, options.warm_start, training.notes,
                                        StandardErrors::automatic);
  const bool has_prior = options.model.prior != PriorKind::none;
  const auto finish = [&](auto& result, double c) {
    TrainedModel model{.options = options.model,
                       .predictor = std::make_shared<Wrapper>(std::move(result.model)),
                       .summary = std::move(result.summary)};
    if (has_prior && given_c(model.options) != c) {
      model.options.kappa.reset();
      model.options.c = c;
    }
    return model;
  };

  const MatrixView& x = data.rows.x;
  const MatrixView& y = data.rows.y;
  if (options.tuning.path) {
    auto fits = path(x, y, numbered, c_range(options, false), options.solver);
    for (std::size_t at = 0; at < fits.fits.size(); ++at) {
      training.path.push_back(finish(fits.fits[at], fits.c_values[at]));
    }
  }
  if (!options.tuning.folds) {
    auto result = fit(x, y, numbered, options.solver);
    training.model = finish(result, given_c(options.model).value_or(1));
    add_diagnosis(data, training);
    return training;
  }
  training.folds = *options.tuning.folds;
  auto folds =
      cross_validate(x, y, has_prior ? numbered : with_idle_prior(numbered, data),
                     c_range(options, true), FoldOptions{.folds = training.folds}, options.solver);
  for (std::size_t at = 0; at < folds.c_values.size(); ++at) {
    HeldOut& row =
        training.held_out.emplace_back(HeldOut{.loss = folds.losses[at],
                                               .standard_error = folds.standard_errors[at],
                                               .converged = folds.converged[at]});
    if (has_prior) row.c = folds.c_values[at];
    if (!folds.accuracies.empty()) row.accuracy = folds.accuracies[at];
  }
  training.chosen = folds.best;
  if (has_prior) {
    numbered.prior = with_c(prior_of(options.model), folds.c_values[folds.best]);
    infer(folds.fit, x, y, numbered, options.solver.runtime);
  } else {
    folds.fit = fit(x, y, numbered, options.solver);
  }
  training.model = finish(folds.fit, folds.c_values[folds.best]);
  add_diagnosis(data, training);
  return training;
}

}  // namespace ogive
