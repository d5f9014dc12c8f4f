#include "engine/report/text_grid.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/io/safe_text.h"

namespace ogive {
namespace {

// One long name should not push every other row off the screen.
constexpr std::size_t kMostPadding = 48;

// fmt knows how wide characters are on a terminal, but tells only through its padding.
std::size_t shown_width(const std::string& text) {
  const std::size_t field = 2 * text.size();
  return field + text.size() - fmt::formatted_size("{:<{}}", text, field);
}

}  // namespace

std::string text_grid(const std::vector<Texts>& rows, const Texts& remarks) {
  std::vector<std::size_t> widths;
  for (const Texts& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t at = 0; at < row.size(); ++at) {
      widths[at] = std::max(widths[at], std::min(shown_width(printable(row[at])), kMostPadding));
    }
  }
  std::string text;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    text += fmt::format("{:<{}}", printable(rows[row].front()), widths.front());
    for (std::size_t at = 1; at < rows[row].size(); ++at) {
      text += fmt::format("  {:>{}}", printable(rows[row][at]), widths[at]);
    }
    if (row < remarks.size() && !remarks[row].empty()) text += "  " + printable(remarks[row]);
    text += '\n';
  }
  return text;
}

std::string headed_line(std::string_view heading, std::string_view text) {
  return fmt::format("{:<9}{}\n", heading, printable(text));
}

std::string text_of(const Grid& grid) {
  if (grid.rows.empty() && grid.footnote.empty()) return "";
  const auto line = [](const std::string& text) {
    return text.empty() ? text : printable(text) + '\n';
  };
  return '\n' + line(grid.title) + text_grid(grid.rows, grid.remarks) + line(grid.footnote);
}

std::string text_of(const Facts& facts) {
  std::string text;
  for (const Fact& fact : facts) text += headed_line(fact.heading, fact.text);
  return text;
}

std::string grouped(Index count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string counted(Index count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", grouped(count), count == 1 ? one : many);
}

std::string figure(std::optional<double> value) {
  return value && !std::isnan(*value) ? fmt::format("{:.6g}", *value + 0.0) : "-";
}

std::string fraction(std::optional<double> value) {
  return value && std::abs(*value) < 1000 ? fmt::format("{:.4f}", *value) : figure(value);
}

}  // namespace ogive
