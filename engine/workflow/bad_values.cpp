#include "engine/workflow/bad_values.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/runtime/buffer.h"
#include "engine/runtime/peers.h"
#include "engine/table/wording.h"

namespace ogive {

void refuse_value(const BadValue& error, const Table& places, const Encoder& encoder,
                  const EncodedTable& rows) {
  const Index row = rows.source_rows.empty() ? error.row : rows.source_rows[error.row];
  throw InputError(fmt::format("{}: column {}: {}", places.locate(row),
                               in_quotes(encoder.term_names()[error.column]), error.problem));
}

void screen_rows(const TrainedModel& model, const Table& places, const Encoder& encoder,
                 EncodedTable& rows, const RuntimeOptions& runtime) {
  const Peers peers(runtime);
  BayesSurprises met;
  const Vector all = peers.merge_results([&] {
    add_surprises(model, places, encoder, rows, runtime, met);
    return Vector{static_cast<double>(met.unseen_values), static_cast<double>(met.impossible_rows)};
  });
  met.unseen_values = static_cast<Index>(all[0]);
  met.impossible_rows = static_cast<Index>(all[1]);
  note_surprises(met, rows.notes);
}

void add_surprises(const TrainedModel& model, const Table& places, const Encoder& encoder,
                   const EncodedTable& rows, const RuntimeOptions& runtime, BayesSurprises& total) {
  const BayesModel* bayes = model.predictor->bayes();
  if (bayes == nullptr) return;
  const std::vector<Distribution>& used = bayes->state().layout.distributions;
  // A Gaussian takes any number that a reader lets through.
  if (std::ranges::count(used, Distribution::gaussian) == std::ssize(used)) return;
  Buffer<Index> classes(rows.x.rows);
  try {
    const BayesSurprises met = bayes->write_class_positions(rows.x, classes, runtime);
    total.unseen_values += met.unseen_values;
    total.impossible_rows += met.impossible_rows;
  } catch (const BadValue& error) {
    refuse_value(error, places, encoder, rows);
  }
}

void note_surprises(const BayesSurprises& met, Notes& notes) {
  if (met.unseen_values > 0) {
    notes.push_back(fmt::format("treated as missing: {} that training gave no probability",
                                count_of(met.unseen_values, "value")));
  }
  if (met.impossible_rows > 0) {
    notes.push_back(
        fmt::format("predicted from the class priors: {} with probability 0 in every class",
                    count_of(met.impossible_rows, "row")));
  }
}

}  // namespace ogive
