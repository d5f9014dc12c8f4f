// Which line each row comes from.
#pragma once

#include <ogive/table.h>

#include <vector>

namespace ogive {

/// Records where a row comes from, unless that follows from the rows before.
inline void add_origin(std::vector<RowOrigin>& origins, RowOrigin origin) {
  if (origins.empty() || origins.back().file != origin.file ||
      origins.back().line - origins.back().first_row != origin.line - origin.first_row) {
    origins.push_back(origin);
  }
}

}  // namespace ogive
