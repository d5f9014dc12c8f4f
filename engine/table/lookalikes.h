// Text that a person would read as dates or amounts, though no notation fits it.
#pragma once

#include <ogive/table.h>

#include <optional>
#include <string>

#include "engine/table/notation.h"

namespace ogive {

/// If most of the column's levels are such text, a note that says how to have it read.
std::optional<std::string> lookalike_note(const Column& column, const LevelValues& read);

/// What a program writes for a number that it could not give: `#DIV/0!`, `#####` or `inf`.
bool is_failed_number(std::string_view text);

}  // namespace ogive
