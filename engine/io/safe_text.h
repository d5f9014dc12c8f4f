// Users' text, made to stay text where it is written.
#pragma once

#include <string>
#include <string_view>

namespace ogive {

/// Spells out control characters, other than those in `kept`, and bytes that are not UTF-8, as
/// \x1b, so that a terminal acts on none of them.
std::string printable(std::string_view text, std::string_view kept = "");

/// The text as one CSV cell, quoted where need be. Text that a spreadsheet would run as a formula
/// gets an apostrophe in front; a number such as -1 does not.
std::string csv_cell(std::string_view text);

}  // namespace ogive
