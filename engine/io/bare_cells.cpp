#include "engine/io/bare_cells.h"

#include "engine/table/numbers.h"

namespace ogive {
namespace {

// `read(at, i)` stores cell i and returns where it ends, at `last` or before; or null.
template <class Read>
BareCells read_run(const char* at, const char* last, char separator, Index count,
                   const Read& read) {
  Index i = 0;
  while (i < count && last - at > 1) {
    if (*at == ' ') [[unlikely]]
      ++at;
    const char* stop = read(at, i);
    if (stop == nullptr) [[unlikely]]
      break;
    if (*stop != separator) [[unlikely]] {
      if (is_line_end(*stop)) return {stop + 1, i + 1};
      break;
    }
    at = stop + 1;
    ++i;
  }
  return {at, i};
}

template <char decimal>
[[gnu::noinline, gnu::flatten]] BareCells read_decimals(const char* at, const char* last,
                                                        char separator, Index count, double* out) {
  return read_run(at, last, separator, count, [=](const char* cell, Index i) {
    return scan_number(cell, last, decimal, out[i]);
  });
}

}  // namespace

[[gnu::flatten]] BareCells read_whole_numbers(const char* at, const char* last, char separator,
                                              Index count, double* out) {
  return read_run(at, last, separator, count,
                  [=](const char* cell, Index i) { return scan_whole_number(cell, last, out[i]); });
}

BareCells read_numbers(const char* at, const char* last, Dialect dialect, Index count,
                       double* out) {
  if (dialect.decimal == dialect.separator) return {at, 0};
  return (dialect.decimal == '.' ? read_decimals<'.'>
                                 : read_decimals<','>)(at, last, dialect.separator, count, out);
}

[[gnu::flatten]] BareCells read_texts(const char* at, const char* last, const Stops& stops,
                                      Index count, Dictionary* levels, std::int32_t* codes,
                                      Index code_stride) {
  const char separator = stops.one[0];
  return read_run(at, last, separator, count, [&](const char* cell, Index i) -> const char* {
    // Where one character is the rule, as in most labels, the next cell need not wait for a search.
    if ((cell[1] == separator || is_line_end(cell[1])) && static_cast<unsigned char>(*cell) > '"' &&
        *cell != separator) {
      codes[i * code_stride] = levels[i].add({cell, 1}, last);
      return cell + 1;
    }

    const char* close = nullptr;
    const char* stop = nullptr;
    if (*cell == '"') {
      close = find_any(++cell, last, {'"', '"'});
      if (close == last || *close != '"') return nullptr;
      stop = close + 1;
    } else {
      stop = close = find_any(cell, last, stops);
      if (close == cell && separator == kSpaces) return nullptr;
    }
    if ((*stop != separator && !is_line_end(*stop)) ||
        (close != cell && (is_blank(*cell) || is_blank(close[-1])))) {
      return nullptr;
    }
    codes[i * code_stride] = levels[i].add({cell, close}, last);
    return stop;
  });
}

}  // namespace ogive
