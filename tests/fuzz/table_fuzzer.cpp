#include "tests/fuzz/harness.h"

// The format is left open, so that telling it from the content is fuzzed too.
void fuzz(std::string_view input) {
  ogive::fuzzing::read_text(input, ogive::FileFormat::automatic);
}
