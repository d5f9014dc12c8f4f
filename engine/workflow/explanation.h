// A regression's inference and diagnosis, by the names of its columns.
#pragma once

#include <ogive/inference.h>
#include <ogive/trained_model.h>

#include <nlohmann/json_fwd.hpp>

namespace ogive {

std::vector<Category> categories_of(const Encoder& encoder);

/// Throws `OptionError` unless it is between 0 and 1.
void check_level(double level);

/// Null unless the model has standard errors.
const Inference* errors_of(const TrainedModel& model);
/// Throws `OptionError`, with the reason, unless it has.
const Inference& required_errors(const TrainedModel& model);

/// The name of the table's column that a term comes from.
std::string column_of_term(const TrainedModel& model, Index term);

/// One for each kind of thing that the diagnosis found.
Notes diagnosis_notes(const TrainedModel& model);
/// Where the classes are separated, puts the columns' names in the summary's reason.
void name_separating_columns(TrainedModel& model);

/// The model file's "inference" and "diagnosis". Loading throws `InputError`.
void save_explanation(const TrainedModel& model, nlohmann::ordered_json& document);
void load_explanation(const nlohmann::ordered_json& document, TrainedModel& model);

/// For those who use a model whose fit did not converge.
void note_unfinished(const TrainedModel& model, Notes& notes);

}  // namespace ogive
