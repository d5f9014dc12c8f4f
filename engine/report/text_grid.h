// Pieces of text reports.
#pragma once

#include <ogive/matrix_view.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ogive {

using Texts = std::vector<std::string>;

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
