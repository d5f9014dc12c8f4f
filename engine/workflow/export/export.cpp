#include "engine/io/output_file.h"
#include "engine/workflow/explanation.h"
#include "engine/workflow/export/formats.h"

namespace ogive {

Notes write_export(const TrainedModel& model, ExportFormat format, const TextSink& sink) {
  model.validate();
  Notes notes;
  note_unfinished(model, notes);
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
