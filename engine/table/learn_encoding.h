// `learn_encoding` for a table in pieces.
#pragma once

#include <ogive/encoder.h>

#include "engine/table/pieces.h"

namespace ogive {

/// With ranks, all learn the same from the rows of all.
Encoding learn_encoding(const Pieces& pieces, const Roles& roles, const EncodingOptions& options,
                        Notes& notes);

}  // namespace ogive
