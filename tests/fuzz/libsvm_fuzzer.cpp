#include "tests/fuzz/harness.h"

void fuzz(std::string_view input) { ogive::fuzzing::read_text(input, ogive::FileFormat::libsvm); }
