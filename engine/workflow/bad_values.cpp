#include "engine/workflow/bad_values.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/runtime/buffer.h"
#include "engine/table/wording.h"

namespace ogive {

Table places_of(const Table& table) {
  return {.rows = table.rows, .files = table.files, .origins = table.origins};
}

void refuse_value(const BadValue& error, const Table& places, const Encoder& encoder,
                  const EncodedTable& rows) {
  const Index row = rows.source_rows.empty() ? error.row : rows.source_rows[error.row];
  throw InputError(fmt::format("{}: column {}: {}", places.locate(row),
                               in_quotes(encoder.term_names()[error.column]), error.problem));
}

void screen_rows(const TrainedModel& model, const Table& places, const Encoder& encoder,
                 EncodedTable& rows, const RuntimeOptions& runtime) {
  const BayesModel* bayes = model.predictor->bayes();
  if (bayes == nullptr) return;
  const std::vector<Distribution>& used = bayes->state().layout.distributions;
  // A Gaussian takes any number that a reader lets through.
  if (std::ranges::count(used, Distribution::gaussian) == std::ssize(used)) return;
  Buffer<Index> classes(rows.x.rows);
  BayesSurprises met;
  try {
    met = bayes->write_class_positions(rows.x, classes, runtime);
  } catch (const BadValue& error) {
    refuse_value(error, places, encoder, rows);
  }
  if (met.unseen_values > 0) {
    rows.notes.push_back(fmt::format("treated as missing: {} that training gave no probability",
                                     count_of(met.unseen_values, "value")));
  }
  if (met.impossible_rows > 0) {
    rows.notes.push_back(
        fmt::format("predicted from the class priors: {} with probability 0 in every class",
                    count_of(met.impossible_rows, "row")));
  }
}

}  // namespace ogive
