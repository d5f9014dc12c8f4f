// Models in other programs' formats. docs/exports.md says what each can hold.
#pragma once

#include <ogive/text_sink.h>
#include <ogive/trained_model.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace ogive {

enum class ExportFormat : std::uint8_t { onnx, liblinear };

constexpr auto names_of(ExportFormat /*unused*/) {
  return std::to_array<std::string_view>({"onnx", "liblinear"});
}

/// The earlier file stays intact until the new one is whole. Returns what a user of the file must
/// know. Throws `FileError`, or `InputError` for a model that the format cannot hold.
Notes export_model(const TrainedModel& model, ExportFormat format, const std::string& path);
Notes write_export(const TrainedModel& model, ExportFormat format, const TextSink& sink);

}  // namespace ogive
