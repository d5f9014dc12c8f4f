#include "engine/table/wording.h"

#include <fmt/format.h>
#include <ogive/errors.h>

#include <algorithm>

#include "engine/table/numbers.h"

namespace ogive {

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kMostBytes = 60;
  if (text.size() <= kMostBytes) return fmt::format("{:?}", text);
  std::size_t cut = kMostBytes;
  while (cut > 0 && (static_cast<unsigned char>(text[cut]) & 0xC0U) == 0x80U) --cut;
  return fmt::format("{:?}...", text.substr(0, cut));
}

std::string quoted_list(const std::vector<std::string>& names) {
  constexpr std::size_t kMostNames = 60;
  std::string list;
  for (std::size_t i = 0; i < std::min(names.size(), kMostNames); ++i) {
    list += (i > 0 ? ", " : "") + in_quotes(names[i]);
  }
  if (names.size() > kMostNames) {
    list +=
        fmt::format(" and {} more, up to {}", names.size() - kMostNames, in_quotes(names.back()));
  }
  return list;
}

std::string count_of(Index count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string name_of(const Table& table) {
  return table.files.empty() ? "the table" : table.files.front();
}

std::string list_columns(const Table& table) {
  if (table.feature_indices) return "in LIBSVM data only the label, column 1, can be named";
  if (table.columns.size() == 1 && !table.files.empty()) {
    return fmt::format("its one column is {}; if it has more, pass --separator",
                       in_quotes(table.columns[0].name));
  }
  if (!table.has_header) {
    return fmt::format("with no header, its columns are 1 to {}", table.columns.size());
  }
  std::vector<std::string> names;
  names.reserve(table.columns.size());
  for (const Column& column : table.columns) names.push_back(column.name);
  return "its columns are " + quoted_list(names);
}

std::string as_argument(const Table& table, Index column) {
  const std::string& name = table.columns[column].name;
  const bool plain = !name.empty() && std::all_of(name.begin(), name.end(), [](char c) {
    return is_letter(c) || is_digit(c) || c == '_' || c == '.';
  });
  return plain ? name : std::to_string(column + 1);
}

void fail_at(const Table& table, Index row, Index column, std::string_view problem) {
  throw InputError(fmt::format("{}: column {}: {}", table.locate(row),
                               in_quotes(table.columns[column].name), problem));
}

}  // namespace ogive
