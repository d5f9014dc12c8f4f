#include "engine/io/parallel_text.h"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <vector>

namespace ogive {
namespace {

// About 170 KB of text, which stays in cache until it is written.
constexpr Index kNumbersPerPiece = 1 << 13;
constexpr Index kPiecesPerThread = 4;
constexpr double kNanosecondsPerNumber = 40;

}  // namespace

void append_number(std::string& text, double value) {
  std::array<char, 32> digits{};  // The longest double takes 24.
  const char* end = fmt::format_to(digits.data(), FMT_COMPILE("{}"), value);
  text.append(digits.data(), end - digits.data());
}

void write_in_parallel(const TextSink& sink, Index count, Index numbers_per_item,
                       const std::function<void(Index item, std::string& text)>& append,
                       const Executor& executor) {
  const Index piece_items = kNumbersPerPiece / std::max<Index>(numbers_per_item, 1) + 1;
  const Index round_items = piece_items * kPiecesPerThread * executor.threads();
  std::vector<std::string> writing;
  std::vector<std::string> formatting;
  bool wanted = true;
  for (Index first = 0; (first < count || !writing.empty()) && wanted; first += round_items) {
    const Index items = std::clamp<Index>(count - first, 0, round_items);
    formatting.resize((items + piece_items - 1) / piece_items);
    const double nanoseconds =
        kNanosecondsPerNumber * static_cast<double>(items * numbers_per_item);
    // Task 0 writes the last round while the others format this one.
    executor.for_each(std::ssize(formatting) + 1, nanoseconds, [&](Index task) {
      if (task == 0) {
        for (const std::string& text : writing) wanted = wanted && sink(text);
        return;
      }
      // A local string, since neighbours in the vector share a cache line.
      std::string text = std::move(formatting[task - 1]);
      text.clear();
      const Index end = first + std::min(items, task * piece_items);
      for (Index item = first + (task - 1) * piece_items; item < end; ++item) append(item, text);
      formatting[task - 1] = std::move(text);
    });
    std::swap(writing, formatting);
  }
}

}  // namespace ogive
