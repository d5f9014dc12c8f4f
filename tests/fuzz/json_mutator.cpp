// Most changes to single bytes only spoil the syntax, so most of these replace a whole JSON value.
#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>

namespace {

constexpr auto kValues = std::to_array<std::string_view>(
    {"0",    "1",       "2",        "3",      "7",          "-1",
     "0.5",  "1e-320",  "1e308",    "100000", "2147483647", "9007199254740992",
     "null", "\"inf\"", "\"-inf\"", "\"\"",   "true",       "false",
     "[]",   "[0]",     "{}"});

// Words that decide what other members mean.
constexpr auto kWords = std::to_array<std::string_view>(
    {"codes", "baseline", "one-hot", "unused", "number", "category", "words", "regression",
     "linear", "logistic", "bayes", "naive-bayes", "gaussian-bayes", "categorical", "bernoulli",
     "gaussian", "diagonal", "none"});

// The first value that begins after `from`, with all that is nested in it.
std::string_view value_after(std::string_view text, std::size_t from) {
  text.remove_prefix(std::min(text.find_first_of(":[,", from), text.size() - 1) + 1);
  std::size_t size = 0;
  for (int depth = 0; size < text.size(); ++size) {
    const char mark = text[size];
    if (mark == '[' || mark == '{') ++depth;
    if (mark == ']' || mark == '}') --depth;
    if (depth < 0 || (depth == 0 && mark == ',')) break;
  }
  return text.substr(0, size);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t room);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size,
                                               std::size_t room, unsigned seed) {
  std::mt19937 draw(seed);
  const std::string_view text(reinterpret_cast<const char*>(bytes), size);
  if (!text.starts_with('{') || draw() % 4 == 0) return LLVMFuzzerMutate(bytes, size, room);
  const std::string_view old = value_after(text, draw() % size);
  std::string changed(text);
  // Where the value turns out to be a member, with its name, it is dropped.
  const bool member = old.find(':') < old.find('{');
  std::string value(draw() % 4 == 0 ? value_after(text, draw() % size)
                                    : kValues[draw() % kValues.size()]);
  if (old.ends_with('"') && draw() % 4 != 0)
    value = '"' + std::string(kWords[draw() % kWords.size()]) + '"';
  changed.replace(old.data() - text.data(), old.size(), member ? "\"\":0" : value);
  return changed.copy(reinterpret_cast<char*>(bytes), room);
}
// NOLINTEND(readability-identifier-naming)
