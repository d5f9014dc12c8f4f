// What reports are made of, and its form as text.
#pragma once

#include <ogive/matrix_view.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ogive {

using Texts = std::vector<std::string>;

/// A table whose first row is its header. It may be no more than a footnote, or nothing at all.
struct Grid {
  std::string title = {};
  std::vector<Texts> rows = {};
  /// Words after each row; may be empty.
  Texts remarks = {};
  std::string footnote = {};
};

struct Fact {
  std::string heading;
  std::string text;
};
using Facts = std::vector<Fact>;

/// Empty, or begins with a blank line.
std::string text_of(const Grid& grid);
/// A `headed_line` for each.
std::string text_of(const Facts& facts);

/// Aligned columns: the first to the left, and the others to the right. Cells are made printable.
/// A row's `remarks` entry, if any, follows it unaligned.
std::string text_grid(const std::vector<Texts>& rows, const Texts& remarks = {});

/// A heading, padded to the width that all share, and a line of text, made printable.
std::string headed_line(std::string_view heading, std::string_view text);

/// "32,561" in any locale.
std::string grouped(Index count);
/// "1 row", "32,561 rows".
std::string counted(Index count, std::string_view one, std::string_view many);

/// Six significant digits; "-" if unset or NaN.
std::string figure(std::optional<double> value);
/// Four decimals, for a number of at most 1.
std::string fraction(std::optional<double> value);

}  // namespace ogive
