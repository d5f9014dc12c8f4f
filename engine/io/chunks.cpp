#include "engine/io/chunks.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>
#include <cstdint>

#include "engine/runtime/limits.h"

namespace ogive {
namespace {

// Counting in bytes, a block at a time, is a loop that compilers vectorise well.
template <class Test>
Index count_bytes(const char* at, Index size, const Test& test) {
  constexpr Index kBlock = 192;
  constexpr Index kAhead = 4096;
  Index total = 0;
  for (; size >= kBlock; size -= kBlock, at += kBlock) {
    // A mapped file is in small pages, and processors do not fetch ahead across those.
    for (Index line = 0; line < kBlock && size > 2 * kAhead; line += 64)
      __builtin_prefetch(at + kAhead + line);
    std::uint8_t count = 0;
    for (Index i = 0; i < kBlock; ++i) count += test(at + i);
    total += count;
  }
  for (Index i = 0; i < size; ++i) total += test(at + i);
  return total;
}

}  // namespace

Index count_line_ends(std::string_view text) {
  if (text.empty()) return 0;
  const auto ends_line = [](const char* at) -> std::uint8_t {
    const auto is = [&](int offset, char c) { return static_cast<std::uint8_t>(at[offset] == c); };
    return is(0, '\n') | (is(0, '\r') & (is(1, '\n') ^ 1U));
  };
  return count_bytes(text.data(), std::ssize(text) - 1, ends_line) +
         (is_line_end(text.back()) ? 1 : 0);
}

std::vector<Chunk> split_into_chunks(const Chunk& whole, std::string_view file, Index bytes,
                                     std::optional<char> mark, const Executor& executor) {
  // Small enough to share a small file evenly. In a large one, fewer chunks have fewer
  // dictionaries to merge, and threads seldom wait for the same huge page of output.
  if (bytes <= 0) bytes = std::clamp<Index>(std::ssize(whole.text) / 16, 32 << 10, 4 << 20);
  std::vector<Chunk> chunks;
  const char* end = whole.text.data() + whole.text.size();
  for (const char* at = whole.text.data(); at != end;) {
    const char* cut = at + std::min(bytes, end - at);
    const char* line_end = find_line_end(cut, cut + std::min(kMostLineBytes, end - cut));
    if (line_end - cut == kMostLineBytes) {
      fail_long_line(file, whole.first_line + count_line_ends({whole.text.data(), cut}));
    }
    chunks.push_back({.text = {at, after_line_end(line_end, end)}});
    at += chunks.back().text.size();
  }
  executor.for_each(std::ssize(chunks), 0.1 * static_cast<double>(whole.text.size()), [&](Index i) {
    const std::string_view text = chunks[i].text;
    chunks[i].lines = count_line_ends(text) + (is_line_end(text.back()) ? 0 : 1);
    if (!mark) return;
    chunks[i].marks = count_bytes(text.data(), std::ssize(text), [wanted = *mark](const char* at) {
      return static_cast<std::uint8_t>(*at == wanted);
    });
  });
  Index line = whole.first_line;
  for (Chunk& chunk : chunks) {
    chunk.first_line = line;
    line += chunk.lines;
  }
  return chunks;
}

void fail_at_line(std::string_view file, const LineError& error) {
  const std::string message = fmt::format("{}:{}: {}", file, error.line, error.problem);
  if (error.open_quote) throw OpenQuote(message);
  throw InputError(message);
}

void fail_long_line(std::string_view file, Index line) {
  fail_at_line(file, {line, fmt::format("the line is longer than the limit of {} MiB",
                                        kMostLineBytes >> 20)});
}

}  // namespace ogive
