#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>
#include <cmath>

#include "engine/io/batches.h"
#include "engine/runtime/memory_limit.h"
#include "engine/table/numbers.h"
#include "engine/table/unicode.h"
#include "engine/table/wording.h"

namespace ogive {

Index memory_bytes(const ReadOptions& options) {
  if (options.memory.empty()) return default_memory();
  const std::string text = folded(options.memory);
  const std::size_t letter = std::min(text.find_first_of("kmgt"), text.size());
  const std::string_view tail = std::string_view(text).substr(std::min(letter + 1, text.size()));
  const auto power = letter < text.size() ? std::string_view("kmgt").find(text[letter]) + 1 : 0;
  const double bytes = plain_number(trimmed(std::string_view(text).substr(0, letter))).value_or(0) *
                       std::pow(1024, power);
  if (bytes < 0x1p20 || !(tail.empty() || tail == "b" || tail == "ib")) {
    throw OptionError(
        fmt::format("--memory must be a size from 1M up, such as 512M or 1.5G, not {}",
                    in_quotes(options.memory)));
  }
  return static_cast<Index>(std::min(bytes, 0x1p60));
}

// At worst, as for short identifiers, parsing takes about 16 bytes for each byte of text. A batch
// has work for many threads, and larger ones would only fall out of the cache.
Batching Batching::within(Index memory) {
  return {memory / 16, std::clamp<Index>(memory / 64, 1 << 15, 16 << 20)};
}

Batching Batching::passing(Index memory) {
  const Index bytes = std::min<Index>(within(memory).batch_bytes, 8 << 20);
  return {bytes, bytes};
}

}  // namespace ogive
