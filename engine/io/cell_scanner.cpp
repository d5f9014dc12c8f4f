#include "engine/io/cell_scanner.h"

#include <algorithm>

#include "engine/runtime/limits.h"

namespace ogive {

std::string Cell::unescaped() const {
  std::string result;
  for (std::size_t i = 0; i < text.size(); i += escaped && text[i] == '"' ? 2 : 1)
    result += text[i];
  return result;
}

Cell CellScanner::next() {
  while (at != end && is_padding(*at)) ++at;
  Cell cell;
  if (at == end || *at != '"' || !read_quoted(cell)) {
    const char* begin = at;
    const char* stop = at = find_any(at, end, stops_of(separator));
    while (stop != begin && is_blank(stop[-1])) --stop;
    cell.text = {begin, stop};
  }
  if (separator == kSpaces) {
    while (at != end && is_blank(*at)) ++at;
  }
  cell.last = at == end || is_line_end(*at);
  if (cell.last) {
    at = after_line_end(at, end);
    ++line;
  } else if (separator != kSpaces) {
    ++at;
  }
  return cell;
}

bool CellScanner::skip_empty_row() {
  if (std::string_view(at, end).starts_with(kByteOrderMark)) at += kByteOrderMark.size();
  const char* place = at;
  for (; place != end && !is_line_end(*place); ++place) {
    const bool empty_quotes = *place == '"' && end - place >= 2 && place[1] == '"' &&
                              (end - place == 2 || place[2] != '"');
    if (empty_quotes) {
      ++place;
    } else if (*place != separator && !is_blank(*place)) {
      return false;
    }
  }
  at = after_line_end(place, end);
  ++line;
  return true;
}

bool CellScanner::read_quoted(Cell& cell) {
  const char* limit = at + std::min(kMostLineBytes, end - at);
  const char* close = at + 1;
  bool escaped = false;
  bool broken = false;
  for (; close != limit; ++close) {
    if (static_cast<unsigned char>(*close) > '"') continue;
    broken = broken || is_line_end(*close);
    if (*close != '"') continue;
    if (close + 1 == limit || close[1] != '"') break;
    escaped = true;
    ++close;
  }
  const char* after = close == limit ? limit : close + 1;
  while (separator != kSpaces && after != end && is_padding(*after)) ++after;
  const bool closed = close != limit && (after == end || *after == separator ||
                                         is_line_end(*after) || is_blank(*after));
  std::string_view text(at + 1, close);
  // Most programs that write tabs or bare lines do not quote, so there a quote that would swallow
  // other rows is plain text. So is one, as in `"Rosie" the Riveter`, that closes early.
  if (separator == '\t' && broken && text.find('\t') != std::string_view::npos) return false;
  if (!closed) {
    if (separator == '\t' || separator == kNoSeparator || (!broken && close != limit)) return false;
    throw LineError{line, "a quote opens here and is not closed; close it, or write it as \"\"",
                    close == limit};
  }
  if (broken) line += count_line_ends(text);
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  cell = {.text = text, .quoted = true, .escaped = escaped};
  at = after;
  return true;
}

}  // namespace ogive
