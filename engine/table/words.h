// Text as counts of its words.
#pragma once

#include <ogive/table.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "engine/runtime/executor.h"
#include "engine/table/dictionary.h"

namespace ogive {

/// The case-folded words of those `texts` whose entry in `uses` is not 0, in any order; or with
/// `hash_bits`, their buckets.
std::vector<std::string> learn_words(const std::vector<std::string>& texts,
                                     const std::vector<Index>& uses, Index hash_bits,
                                     const Executor& executor);

struct WordCount {
  std::int32_t word = 0;
  std::int32_t count = 0;
};

/// How often each word of a vocabulary occurs in each text. Other words are passed over.
class WordCounts {
 public:
  WordCounts(const std::vector<std::string>& texts, const Dictionary& vocabulary, Index hash_bits,
             const Executor& executor);

  /// In the vocabulary's order.
  [[nodiscard]] std::span<const WordCount> of_text(Index text) const;

 private:
  struct Part {
    std::vector<WordCount> counts;
    std::vector<std::size_t> starts = {0};
  };
  Index part_texts_;
  std::vector<Part> parts_;
};

}  // namespace ogive
