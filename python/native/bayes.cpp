// Fitting, updating and using Bayes classifiers.
#include "engine/data/sparse_structure.h"
#include "engine/models/bayes/missing.h"
#include "engine/workflow/bayes_columns.h"
#include "python/native/bindings.h"
#include "python/native/model.h"
#include "python/native/options.h"
#include "python/native/scores.h"
#include "python/native/unlocked.h"

namespace ogive::python {
namespace {

Model model_of(const BayesModel& bayes, std::optional<Summary> summary, TrainingData data) {
  Model model{.trained = trained_model(bayes, std::move(summary)), .labels = bayes.classes()};
  if (data.classes.empty()) data.classes = model.trained.classes;
  model.notes = bayes_notes(bayes, data);
  return model;
}

void refuse_missing(const MatrixView& x, const RuntimeOptions& runtime) {
  const Executor executor(runtime);
  bayes::refuse_missing(Dataset({.features = x}, executor));
}

// For a joint table, or with no smoothing, choosing the options reads the rows, and trusts them to
// be sound CSR as the encoder's are.
BayesOptions options_for(TrainingData data, const ModelOptions& model,
                         const RuntimeOptions& runtime) {
  std::optional<OwnedMatrix> copy;
  if (data.rows.x.is_sparse() &&
      (model.model == name_of(BayesFamily::joint) || model.smoothing == 0)) {
    copy = as_plain_rows(data.rows.x, Executor(runtime));
  }
  if (copy) data.rows.x = copy->view();
  return bayes_options_for(data, model, Peers(runtime));
}

Model fit(const nb::tuple& given, const nb::dict& named, const std::vector<double>& classes,
          bool complete) {
  const Rows rows(given);
  Settings settings(named);
  if (settings.train.tuning.any()) throw OptionError("cv is not an option of fit");
  SolverOptions& solver = settings.train.solver;
  return unlocked(solver.runtime, [&] {
    BayesOptions options = options_for(rows.data, settings.train.model, solver.runtime);
    options.classes = classes;
    options.refuse_missing = complete;
    settings.place("smoothing", options.smoothing);
    settings.place("class_prior", options.class_priors);
    settings.place("min_levels", options.min_levels);
    auto [model, summary] = fit_bayes(*rows.x, *rows.y, options, *rows.weights, solver);

    return rows.finish(model_of(model, std::move(summary), rows.data));
  });
}

Model continued(Model model, const BayesModel& bayes) {
  model.trained.predictor = trained_model(bayes).predictor;
  model.trained.training_metrics.reset();
  if (model.trained.summary) model.trained.summary->objective = NAN;
  return model;
}

Model update(const nb::tuple& given, const Model& model, bool complete, int threads) {
  const Rows rows(given);
  RuntimeOptions runtime{.threads = threads};
  return unlocked(runtime, [&] {
    const BayesModel next = bayes_of(model).updated(*rows.x, *rows.y, *rows.weights, runtime);
    if (complete && !next.state().options.refuse_missing) refuse_missing(*rows.x, runtime);
    return continued(model, next);
  });
}

Model merge(const Model& model, const Model& other) {
  const auto& own = model.trained.encoder;
  const auto& theirs = other.trained.encoder;
  const auto same_levels = [](const ColumnEncoding& a, const ColumnEncoding& b) {
    return a.name == b.name && a.kind == b.kind && a.levels == b.levels;
  };
  if (own.has_value() != theirs.has_value() ||
      (own &&
       !std::ranges::equal(own->encoding().columns, theirs->encoding().columns, same_levels)) ||
      bayes_of(model).classes() != bayes_of(other).classes()) {
    throw InputError("models can be merged only if they have the same classes, columns and levels");
  }
  return continued(model, bayes_of(model).merged(bayes_of(other)));
}

Index write(const Model& model, nb::handle features, int kind, nb::handle result, nb::handle labels,
            bool complete, int threads) {
  const BayesModel& bayes = bayes_of(model);
  const Borrowed x(features);
  const Borrowed out(result);
  const Borrowed classes(labels);
  RuntimeOptions runtime{.threads = threads};
  const auto output = static_cast<Output>(kind);
  const auto run = [&] {
    if (complete) refuse_missing(*x, runtime);
    if (output == Output::labels) {
      const std::span<Index> positions = positions_in(out, x->rows);
      const BayesSurprises surprises = bayes.write_class_positions(*x, positions, runtime);
      look_up_labels(positions, *classes, bayes.class_count(), runtime);
      return surprises;
    }
    const OutputView view = out.output(x->rows, bayes.class_count());
    if (output == Output::scores) return bayes.write_joint_log_probabilities(*x, view, runtime);
    return output == Output::probabilities ? bayes.write_probabilities(*x, view, runtime)
                                           : bayes.write_log_probabilities(*x, view, runtime);
  };
  return unlocked(runtime, run).unseen_values;
}

}  // namespace

const BayesModel& bayes_of(const Model& model) {
  const BayesModel* const bayes = model.trained.predictor->bayes();
  if (bayes == nullptr) throw InputError("this is not a Bayes model");
  return *bayes;
}

void bind_bayes(nb::module_& module) {
  module.def("fit_bayes", fit);
  module.def("update_bayes", update);
  module.def("merge_bayes", merge);
  module.def("write_bayes", write, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
             nb::arg(), nb::arg());
}

}  // namespace ogive::python
