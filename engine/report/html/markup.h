// Pieces of a page. A parameter called `html` or `body` is markup, and all other text is escaped.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/report/text_grid.h"

namespace ogive::html {

/// Text for an element or a quoted attribute. Beyond `most` characters, its middle is left out.
std::string escaped(std::string_view text, std::size_t most = 2000);
/// The same for a name, which must not crowd out what is beside it.
inline std::string escaped_name(std::string_view name) { return escaped(name, 64); }

/// `drawings` is markup for each row, which goes after its first cell.
std::string html_of(const Grid& grid, const Texts& drawings = {});
std::string html_of(const Facts& facts);
std::string note(std::string_view text);
/// Closed until it is clicked.
std::string folded(std::string_view title, std::string_view html);

/// The style sheet has this many colours for series.
constexpr Index kColours = 10;
/// The style of a series. Later ones repeat the colours, with dashes.
std::string series_style(Index series);

struct Key {
  std::string style;
  std::string text;
};

std::string legend_of(const std::vector<Key>& legend);
std::string figure_of(std::string_view title, std::string_view html, const std::vector<Key>& legend,
                      std::string_view caption);
/// Figures side by side, as far as the screen allows.
std::string gallery(std::string_view html, bool small = false);

struct Section {
  std::string title;
  /// A section without one is left out.
  std::string body;
};

std::string page(std::string_view title, const std::vector<Section>& sections);

}  // namespace ogive::html
