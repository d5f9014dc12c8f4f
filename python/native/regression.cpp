// Fitting logistic and linear regression.
#include "engine/workflow/regression.h"

#include <ogive/path.h>

#include <cmath>

#include "engine/models/labels.h"
#include "python/native/bindings.h"
#include "python/native/model.h"
#include "python/native/options.h"
#include "python/native/ranks.h"
#include "python/native/unlocked.h"

namespace ogive::python {
namespace {

// One fit's rows and options, in the engine's terms.
struct Problem {
  Problem(const nb::tuple& given, const nb::dict& options)
      : rows(given),
        settings(options),
        fit(fit_options_for(rows.data, settings.train.model, {}, notes)) {
    settings.place("strength", fit.strengths);
    settings.place("lower", fit.lower_bounds);
    settings.place("upper", fit.upper_bounds);
    settings.place("class_weight", fit.class_weights);
    if (rows.table == nullptr) fit.indicator_columns.clear();
  }

  [[nodiscard]] bool logistic() const { return settings.train.model.model == "logistic"; }

  template <class Fitted>
  [[nodiscard]] Model model_of(Fit<Fitted> result) const {
    Model model{.notes = notes};
    if constexpr (std::is_same_v<Fitted, LogisticModel>) model.labels = result.model.classes();
    model.trained = trained_model(std::move(result.model), fit, std::move(result.summary));
    model.trained.options.fractional_labels = fit.fractional_labels;
    model.trained.options.level = settings.train.model.level;
    return rows.finish(std::move(model));
  }

  template <class Fitted>
  [[nodiscard]] Model model_at(double c, Fit<Fitted> result) {
    fit.prior = with_c(*fit.prior, c);
    return model_of(std::move(result));
  }

  Rows rows;
  Settings settings;
  Notes notes;
  FitOptions fit;
};

Model fit_once(const nb::tuple& rows, const nb::dict& options, nb::handle start) {
  Problem problem(rows, options);
  if (problem.settings.train.tuning.any()) {
    throw OptionError("cv and path are not options of fit; call fit_path or cross_validate");
  }
  if (!start.is_none()) problem.fit.start = coefficients_in(start[0], start[1]);
  SolverOptions& solver = problem.settings.train.solver;
  const auto run = [&](const auto& fit) {
    return problem.model_of(fit(*problem.rows.x, *problem.rows.y, problem.fit, solver));
  };
  return unlocked(solver.runtime,
                  [&] { return problem.logistic() ? run(fit_logistic) : run(fit_linear); });
}

std::vector<Model> fit_path(const nb::tuple& rows, const nb::dict& options) {
  Problem problem(rows, options);
  TrainOptions& train = problem.settings.train;
  const auto run = [&](const auto& follow) {
    auto path =
        follow(*problem.rows.x, *problem.rows.y, problem.fit, c_range(train, false), train.solver);
    std::vector<Model> models;
    for (std::size_t at = 0; at < path.fits.size(); ++at) {
      models.push_back(problem.model_at(path.c_values[at], std::move(path.fits[at])));
    }
    return models;
  };
  return unlocked(train.solver.runtime,
                  [&] { return problem.logistic() ? run(logistic_path) : run(linear_path); });
}

nb::tuple cross_validate(const nb::tuple& rows, const nb::dict& options, nb::handle assignment) {
  Problem problem(rows, options);
  TrainOptions& train = problem.settings.train;
  const Borrowed folds(assignment);
  const auto run = [&](const auto& validate) {
    auto found = unlocked(train.solver.runtime, [&] {
      return validate(*problem.rows.x, *problem.rows.y, problem.fit, c_range(train, true),
                      FoldOptions{train.tuning.folds.value(), *folds}, train.solver);
    });
    return nb::make_tuple(problem.model_at(found.c_values[found.best], std::move(found.fit)),
                          to_array(found.c_values), to_array(found.losses),
                          to_array(found.standard_errors), to_array(found.accuracies),
                          to_array({found.converged.begin(), found.converged.end()}));
  };
  return problem.logistic() ? run(cross_validate_logistic) : run(cross_validate_linear);
}

// `options` are those of the fit, but the strength of the prior may have been chosen since.
Model with_errors(Model model, const nb::tuple& rows, const nb::dict& options, nb::handle groups) {
  Problem problem(rows, options);
  const Borrowed clusters(groups);
  TrainedModel& trained = model.trained;
  if (!trained.summary) throw OptionError("given weights have no standard errors");
  problem.fit.prior = prior_of(trained.options);
  problem.fit.clusters = *clusters;
  RuntimeOptions& runtime = problem.settings.train.solver.runtime;
  const auto run = [&]<class Fitted>(Fitted fitted) {
    Fit<Fitted> fit{std::move(fitted), *trained.summary};
    infer(fit, *problem.rows.x, *problem.rows.y, problem.fit, runtime);
    return fit.summary;
  };
  const Coefficients& own = *trained.predictor->coefficients();
  trained.summary = unlocked(runtime, [&] {
    return problem.logistic() ? run(LogisticModel(own)) : run(LinearModel(own));
  });
  return model;
}

// Adding the same to every class's weights changes nothing.
bool are_equivalent(const Coefficients& first, const Coefficients& second, bool logistic) {
  if (!logistic || first.outputs() < 3 || first.outputs() != second.outputs() ||
      first.columns() != second.columns()) {
    return false;
  }
  const auto agree = [](ConstSpan own, ConstSpan other, std::size_t width) {
    for (std::size_t at = width; at < own.size(); ++at) {
      const double shift = own[at % width] - other[at % width];
      if (std::abs(own[at] - other[at] - shift) >
          1e-12 * (std::abs(own[at]) + std::abs(own[at % width]) + std::abs(shift)))
        return false;
    }
    return true;
  };
  return agree(first.weights, second.weights, first.columns()) &&
         agree(first.intercepts, second.intercepts, 1);
}

// The estimator's attributes are its weights, and may have been set or changed by hand.
Model with_weights(nb::handle earlier, nb::handle weights, nb::handle intercepts, bool logistic) {
  Coefficients coefficients = coefficients_in(weights, intercepts);
  Model model;
  if (!earlier.is_none()) model = nb::cast<const Model&>(earlier);
  if (model.trained.predictor && *model.trained.predictor->coefficients() == coefficients) {
    return model;
  }
  TrainedModel given = logistic ? trained_model(LogisticModel(std::move(coefficients)))
                                : trained_model(LinearModel(std::move(coefficients)));
  if (!model.trained.predictor) return {std::move(given)};
  const std::shared_ptr<const Predictor> fitted =
      std::exchange(model.trained.predictor, given.predictor);
  if (are_equivalent(*fitted->coefficients(), *given.predictor->coefficients(), logistic))
    return model;
  if (model.trained.summary) model.trained.summary->diagnosis = nullptr;
  return without_errors(std::move(model), "the weights are not those of one fit");
}

std::vector<double> distinct_labels(nb::handle y, nb::handle weights, nb::handle ranks) {
  const Borrowed labels(y);
  const Borrowed row_weights(weights);
  const MatrixView none = MatrixView::row_major<double>(nullptr, labels->rows, 0);
  RuntimeOptions runtime{.ranks = ranks_in(ranks)};
  return unlocked(runtime, [&] {
    const Executor executor(runtime);
    return count_classes(Dataset({none, *labels, *row_weights}, executor)).classes;
  });
}

}  // namespace

void bind_regression(nb::module_& module) {
  bind_inference(module);
  const auto optional = nb::arg().none();
  module.def("fit_regression", fit_once, nb::arg(), nb::arg(), optional);
  module.def("fit_path", fit_path);
  module.def("cross_validate", cross_validate, nb::arg(), nb::arg(), optional);
  module.def("infer", with_errors, nb::arg(), nb::arg(), nb::arg(), optional);
  module.def("with_weights", with_weights, optional, nb::arg(), nb::arg(), nb::arg());
  module.def("distinct_labels", distinct_labels, nb::arg(), optional, optional);
}

}  // namespace ogive::python
