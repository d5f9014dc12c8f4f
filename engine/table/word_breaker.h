// Splits text into case-folded words, by the rules of Unicode Standard Annex 29.
#pragma once

#include <unicode/ubrk.h>

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "engine/table/dictionary.h"

namespace ogive {

/// No word crosses a space, so ICU is asked only once about each distinct run between spaces.
class WordBreaker {
 public:
  /// `number` gives each word's code, or `Dictionary::kAbsent` to pass it over.
  explicit WordBreaker(std::function<std::int32_t(std::string_view)> number);

  /// Replaces `codes` with those of the words of `text`, which must outlive the breaker.
  /// Punctuation marks, currency signs and emoji count as words.
  void split(std::string_view text, std::vector<std::int32_t>& codes);

 private:
  void break_run(std::string_view run);
  void add_word(std::string_view word);

  std::function<std::int32_t(std::string_view)> number_;
  icu::LocalUBreakIteratorPointer iterator_;
  Dictionary runs_;
  std::vector<std::int32_t> run_codes_;
  std::vector<std::size_t> run_starts_ = {0};
};

}  // namespace ogive
