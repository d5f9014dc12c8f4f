// What the fuzzers share. Bad input may end in an `ogive::Error`; any other exception is a finding.
//
// An input is a plain file, so a finding can be given to the `ogive` program. Where options vary,
// they follow from the input's size. The fuzzers run in the folder that make-seeds filled.
#pragma once

#include <ogive/train.h>

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

/// Each fuzzer defines this.
void fuzz(std::string_view input);

namespace ogive::fuzzing {

/// Returns whether `work` ended without an `Error`.
bool attempt(const std::function<void()>& work);

/// Replaces the content of one file in memory, and returns its path.
std::string as_file(std::string_view bytes);

bool discard(std::string_view text);
RuntimeOptions serial();

/// Predicts and evaluates with the rows of a file.
void use_on(const TrainedModel& model, const std::string& path);

/// Encodes the file, with the first column as its label. A narrow one is also fitted and reported.
void learn_from(const std::string& path, const ReadOptions& reading, std::size_t variant);

/// Reads text whole or in batches of a few rows, and learns from it.
void read_text(std::string_view text, FileFormat format);

}  // namespace ogive::fuzzing
