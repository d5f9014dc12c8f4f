// Other programs' model files.
#pragma once

#include <ogive/export.h>

namespace ogive {

/// Both add to `notes`, and refuse before they write anything.
void write_onnx(const TrainedModel& model, const TextSink& sink, Notes& notes);
void write_liblinear(const TrainedModel& model, const TextSink& sink, Notes& notes);

bool is_liblinear_model(std::string_view text);
/// Throws `InputError` for a file that is damaged, or whose model is not logistic.
TrainedModel parse_liblinear(std::string_view text);

}  // namespace ogive
