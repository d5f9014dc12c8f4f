#include "engine/report/html/markup.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/io/safe_text.h"
#include "engine/report/html/style.h"

namespace ogive::html {
namespace {

// They keep the page small, whatever the model and the options.
constexpr std::size_t kMostTableRows = 200;
constexpr std::size_t kMostFacts = 60;

// Names that are alike mostly differ at one end, so both are kept.
std::string shortened(const std::string& text, std::size_t most) {
  if (text.size() <= most) return text;
  std::vector<std::size_t> starts;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if ((static_cast<unsigned char>(text[at]) & 0xc0U) != 0x80U) starts.push_back(at);
  }
  if (starts.size() <= most) return text;
  const std::size_t tail = most / 3;
  return text.substr(0, starts[most - tail - 1]) + "…" + text.substr(starts[starts.size() - tail]);
}

std::string row_of(const Grid& grid, const Texts& drawings, std::size_t row, std::size_t width) {
  const Texts& cells = grid.rows[row];
  const char* tag = row == 0 ? "th" : "td";
  std::string html = "<tr><th>" + escaped_name(cells.front());
  if (!drawings.empty()) html += fmt::format("<{} class=bar>{}", tag, drawings[row]);
  for (std::size_t at = 1; at < width; ++at) {
    html += fmt::format("<{}>{}", tag, at < cells.size() ? escaped_name(cells[at]) : "");
  }
  if (row < grid.remarks.size()) {
    html += fmt::format("<{} class=remark>{}", tag, escaped(grid.remarks[row]));
  }
  return html + '\n';
}

}  // namespace

std::string escaped(std::string_view text, std::size_t most) {
  std::string html;
  for (const char character : shortened(printable(text), most)) {
    if (std::string_view("&<>\"'").find(character) == std::string_view::npos) {
      html += character;
    } else {
      html += fmt::format("&#{};", static_cast<int>(character));
    }
  }
  return html;
}

std::string html_of(const Grid& grid, const Texts& drawings) {
  if (grid.rows.empty()) return note(grid.footnote);
  std::size_t width = 0;
  for (const Texts& row : grid.rows) width = std::max(width, row.size());
  std::string html = grid.title.empty() ? "" : "<h3>" + escaped(grid.title, 160) + "</h3>";
  html += "<div class=scroll><table><thead>" + row_of(grid, drawings, 0, width) + "<tbody>";
  const std::size_t shown = std::min(grid.rows.size(), kMostTableRows + 1);
  for (std::size_t row = 1; row < shown; ++row) html += row_of(grid, drawings, row, width);
  html += "</table></div>";
  if (shown < grid.rows.size()) {
    html +=
        note(fmt::format("These are the first {} of {}.", kMostTableRows, grid.rows.size() - 1));
  }
  return html + note(grid.footnote);
}

std::string html_of(const Facts& facts) {
  std::string html;
  for (std::size_t at = 0; at < std::min(facts.size(), kMostFacts); ++at) {
    html += fmt::format("<dt>{}<dd>{}\n", escaped(facts[at].heading), escaped(facts[at].text));
  }
  if (facts.size() > kMostFacts) html += fmt::format("<dt><dd>{} more", facts.size() - kMostFacts);
  return html.empty() ? html : "<dl>" + html + "</dl>";
}

std::string note(std::string_view text) {
  return text.empty() ? "" : "<p class=note>" + escaped(text) + "</p>\n";
}

std::string folded(std::string_view title, std::string_view html) {
  if (html.empty()) return "";
  return fmt::format("<details><summary>{}</summary>{}</details>\n", escaped_name(title), html);
}

std::string series_style(Index series) {
  return fmt::format("c{}{}", series % kColours, series < kColours ? "" : " dash");
}

std::string legend_of(const std::vector<Key>& legend) {
  std::string keys;
  for (const Key& key : legend) {
    keys += fmt::format("<span><i class=\"{}\"></i>{}</span>", key.style, escaped_name(key.text));
  }
  return keys.empty() ? keys : "<div class=legend>" + keys + "</div>";
}

std::string figure_of(std::string_view title, std::string_view html, const std::vector<Key>& legend,
                      std::string_view caption) {
  return fmt::format("<figure><h3>{}</h3>{}<figcaption>{}{}</figcaption></figure>\n",
                     escaped_name(title), html, legend_of(legend), escaped(caption));
}

std::string gallery(std::string_view html, bool small) {
  if (html.empty()) return "";
  return fmt::format("<div class=\"gallery{}\">{}</div>\n", small ? " small" : "", html);
}

std::string page(std::string_view title, const std::vector<Section>& sections) {
  std::string links;
  std::string body;
  for (std::size_t at = 0; at < sections.size(); ++at) {
    if (sections[at].body.empty()) continue;
    const std::string name = escaped(sections[at].title);
    links += fmt::format("<a href=\"#s{}\">{}</a>", at, name);
    body += fmt::format("<section><h2 id=s{}>{}</h2>\n{}</section>\n", at, name, sections[at].body);
  }
  // The policy forbids scripts and requests, and the empty icon spares the browser one of those.
  return fmt::format(R"(<!doctype html>
<html lang=en><meta charset=utf-8><meta name=viewport content="width=device-width,initial-scale=1">
<meta http-equiv=Content-Security-Policy content="default-src 'none';style-src 'unsafe-inline';img-src data:">
<meta name=generator content=Ogive><link rel=icon href="data:,"><title>{0}</title>
<style>{1}</style>
<body><h1>{0}</h1><nav>{2}</nav>
{3}</body></html>
)",
                     escaped(title, 120), kStyle, links, body);
}

}  // namespace ogive::html
