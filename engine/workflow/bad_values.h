// Names the file, line and column of a value that a Bayes model refuses.
#pragma once

#include <ogive/trained_model.h>

namespace ogive {

/// Throws an `InputError` that says where in the table the value is.
[[noreturn]] void refuse_value(const BadValue& error, const Table& places, const Encoder& encoder,
                               const EncodedTable& rows);

/// Refuses such a value in rows to predict, and notes the values that the model will pass over.
void screen_rows(const TrainedModel& model, const Table& places, const Encoder& encoder,
                 EncodedTable& rows, const RuntimeOptions& runtime);

/// The two halves of that, for rows that come in batches.
void add_surprises(const TrainedModel& model, const Table& places, const Encoder& encoder,
                   const EncodedTable& rows, const RuntimeOptions& runtime, BayesSurprises& total);
void note_surprises(const BayesSurprises& met, Notes& notes);

}  // namespace ogive
