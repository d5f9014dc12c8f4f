// nlohmann's parser reads about 50 MB a second. So long arrays of plain numbers are lifted out and
// parsed in parallel, and it gets the rest, with a marker in the place of each.
#include <fast_float/fast_float.h>
#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <optional>

#include "engine/io/json.h"
#include "engine/runtime/limits.h"

namespace ogive {
namespace {

constexpr std::size_t kLeastLiftedBytes = 256;
constexpr std::size_t kPieceBytes = 1 << 16;
constexpr double kNanosecondsPerByte = 1;
// No document of ours has an empty key.
constexpr std::string_view kMarker;

const char* skip_spaces(const char* next, const char* end) {
  while (next != end && (*next == ' ' || *next == '\n' || *next == '\r' || *next == '\t')) ++next;
  return next;
}

bool parse_piece(std::string_view piece, std::vector<double>& values) {
  const char* end = piece.data() + piece.size();
  for (const char* next = piece.data();; ++next) {
    double value = 0;
    const auto result = fast_float::from_chars(skip_spaces(next, end), end, value);
    if (result.ec != std::errc() || !std::isfinite(value)) return false;
    values.push_back(value);
    next = skip_spaces(result.ptr, end);
    if (next == end || *next != ',') return next == end;
  }
}

// Unset unless the list holds finite numbers alone.
std::optional<Json> parse_list(std::string_view list, const Executor& executor) {
  std::vector<std::string_view> pieces;
  for (std::size_t start = 0; start <= list.size(); start += pieces.back().size() + 1) {
    pieces.push_back(list.substr(start, list.find(',', start + kPieceBytes) - start));
  }
  std::vector<std::vector<double>> parsed(pieces.size());
  std::atomic<bool> plain = true;
  const double nanoseconds = kNanosecondsPerByte * static_cast<double>(list.size());
  executor.for_each(std::ssize(pieces), nanoseconds, [&](Index piece) {
    std::vector<double> values;
    if (!plain || !parse_piece(pieces[piece], values)) plain = false;
    parsed[piece] = std::move(values);
  });
  if (!plain) return std::nullopt;
  std::size_t count = 0;
  for (const std::vector<double>& values : parsed) count += values.size();
  Json packed = pack_numbers({});
  Json::binary_t& bytes = packed.get_binary();
  bytes.reserve(count * sizeof(double));
  for (const std::vector<double>& values : parsed) {
    const auto* first = reinterpret_cast<const std::uint8_t*>(values.data());
    bytes.insert(bytes.end(), first, first + values.size() * sizeof(double));
  }
  return packed;
}

std::size_t end_of_string(std::string_view text, std::size_t quote) {
  std::size_t at = quote + 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return at;
}

// Returns the text without its long arrays, and checks the limits on the way.
std::string lift_arrays(std::string_view text, std::vector<Json>& lifted,
                        const Executor& executor) {
  std::string rest;
  std::size_t copied = 0;
  std::vector<int> members;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char character = text[at];
    if (character == '"') at = end_of_string(text, at);
    if (character == '{' || character == '[') members.push_back(0);
    if (members.empty()) continue;
    if (character == '}' || character == ']') members.pop_back();
    if (std::ssize(members) > kMostJsonDepth ||
        (character == ':' && ++members.back() > kMostJsonMembers)) {
      throw InputError(fmt::format("it nests deeper than {} or has an object of over {} members",
                                   kMostJsonDepth, kMostJsonMembers));
    }
    if (character != '[') continue;
    const std::size_t close = text.find(']', at);
    if (close == std::string_view::npos) break;
    if (close - at < kLeastLiftedBytes) continue;
    const std::string_view list = text.substr(at + 1, close - at - 1);
    if (std::optional<Json> packed = parse_list(list, executor)) {
      rest.append(text.substr(copied, at - copied));
      rest += fmt::format("{{\"{}\":{}}}", kMarker, lifted.size());
      lifted.push_back(std::move(*packed));
      copied = close + 1;
      at = close - 1;
    }
  }
  if (!members.empty()) throw InputError("it is cut short");
  return rest.append(text.substr(copied));
}

void restore_arrays(Json& value, std::vector<Json>& lifted) {
  if (value.is_object() && value.contains(kMarker)) {
    const Index position = read_count(value.at(kMarker));
    if (position >= std::ssize(lifted)) throw InputError("it has a member with no name");
    value = std::move(lifted[position]);
  } else if (value.is_structured()) {
    for (Json& member : value) restore_arrays(member, lifted);
  }
}

}  // namespace

Json parse_json(std::string_view text, const Executor& executor) {
  std::vector<Json> lifted;
  Json document = Json::parse(lift_arrays(text, lifted, executor), nullptr, false);
  if (document.is_discarded()) throw InputError("it is not valid JSON");
  restore_arrays(document, lifted);
  return document;
}

}  // namespace ogive
