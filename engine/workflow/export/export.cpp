#include <fmt/core.h>

#include "engine/io/output_file.h"
#include "engine/workflow/export/formats.h"

namespace ogive {

Notes write_export(const TrainedModel& model, ExportFormat format, const TextSink& sink) {
  model.validate();
  Notes notes;
  if (model.summary && !model.summary->converged()) {
    notes.push_back(
        fmt::format("the model's fit did not converge ({})", name_of(model.summary->stop)));
  }
  (format == ExportFormat::onnx ? write_onnx : write_liblinear)(model, sink, notes);
  return notes;
}

Notes export_model(const TrainedModel& model, ExportFormat format, const std::string& path) {
  OutputFile file(path);
  Notes notes = write_export(model, format, file.sink());
  file.commit();
  return notes;
}

}  // namespace ogive
