// The model file: versioned JSON that keeps every bit. docs/model-file.md describes it.
#pragma once

#include <ogive/text_sink.h>
#include <ogive/trained_model.h>

#include <string>
#include <string_view>

namespace ogive {

/// The earlier file stays intact until the new one is whole. Throws `FileError`.
void save_model(const TrainedModel& model, const std::string& path,
                const RuntimeOptions& runtime = {});
void write_model(const TrainedModel& model, const TextSink& sink,
                 const RuntimeOptions& runtime = {});

/// The file may be compressed. Throws `FileError`, or `InputError` for a file that is damaged or
/// has a newer version.
TrainedModel load_model(const std::string& path, const RuntimeOptions& runtime = {});
TrainedModel parse_model(std::string_view text, const RuntimeOptions& runtime = {});

}  // namespace ogive
