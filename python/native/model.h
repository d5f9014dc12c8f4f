// A fitted model of any family, and the rows that one is fitted to.
#pragma once

#include <ogive/text_sink.h>
#include <ogive/train.h>

#include "python/native/arrays.h"

namespace ogive::python {

using Names = std::vector<std::string>;

struct Model {
  TrainedModel trained = {};
  Notes notes = {};
  /// The numbers that stood for the classes in the fit. Empty if it was loaded.
  std::vector<double> labels = {};
};

/// All that `write` sends to its sink.
std::string written(const std::function<void(const TextSink&)>& write);
/// From `os.fsencode`.
std::string path_of(nb::handle bytes);

/// Throws `InputError` for a model of another family.
const BayesModel& bayes_of(const Model& model);

/// The same model, whose summary says why it has no standard errors.
Model without_errors(Model model, const std::string& why);
void bind_inference(nb::module_& module);

/// An encoder of features alone, with what it noted while it learnt.
struct TableEncoder {
  Encoder encoder;
  Notes notes = {};
};

/// Whether the terms are just the feature columns, as they are.
bool is_identity(const Encoding& encoding);

/// Borrows from the package's `Rows` tuple. It must be destroyed under the GIL.
struct Rows {
  explicit Rows(const nb::tuple& rows);

  /// Gives a model that was fitted to these rows their encoder and notes, if they have any.
  [[nodiscard]] Model finish(Model model) const;

  Borrowed x;
  Borrowed y;
  Borrowed weights;
  Borrowed offsets;
  const TableEncoder* table = nullptr;
  /// Without a table, its encoder names the columns by their positions, from 0.
  TrainingData data;
};

}  // namespace ogive::python
