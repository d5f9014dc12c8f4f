#include "engine/table/word_breaker.h"

#include <fmt/core.h>
#include <ogive/errors.h>
#include <unicode/utext.h>

#include <algorithm>
#include <string>

#include "engine/table/unicode.h"

namespace ogive {

namespace {

// Word processors curl quotes, which would make two words of don't.
std::string with_straight_quotes(std::string text) {
  if (is_ascii(text)) return text;
  for (const auto& [curly, straight] :
       {std::pair{"‘", '\''}, {"’", '\''}, {"“", '"'}, {"”", '"'}}) {
    const std::string_view mark = curly;
    std::size_t size = 0;
    for (std::size_t i = 0; i < text.size(); ++size) {
      const bool found = std::string_view(text).substr(i).starts_with(mark);
      text[size] = found ? straight : text[i];
      i += found ? mark.size() : 1;
    }
    text.resize(size);
  }
  return text;
}

}  // namespace

WordBreaker::WordBreaker(std::function<std::int32_t(std::string_view)> number)
    : number_(std::move(number)) {}

void WordBreaker::split(std::string_view text, std::vector<std::int32_t>& codes) {
  const auto is_space = [](char c) { return static_cast<unsigned char>(c) <= ' '; };
  codes.clear();
  const char* end = text.data() + text.size();
  for (const char* at = text.data(); (at = std::find_if_not(at, end, is_space)) != end;) {
    const std::string_view run(at, std::find_if(at, end, is_space));
    at += run.size();
    const auto code = static_cast<std::size_t>(runs_.add(run, end));
    if (code + 1 == run_starts_.size()) {
      break_run(run);
      run_starts_.push_back(run_codes_.size());
    }
    for (std::size_t i = run_starts_[code]; i < run_starts_[code + 1]; ++i) {
      codes.push_back(run_codes_[i]);
    }
  }
}

void WordBreaker::add_word(std::string_view word) {
  if (word.starts_with(' ')) return;  // Folding turns special spaces into plain ones.
  const std::int32_t code = number_(word);
  if (code != Dictionary::kAbsent) run_codes_.push_back(code);
}

void WordBreaker::break_run(std::string_view run) {
  const std::string lower = with_straight_quotes(folded(run));
  if (!lower.empty() &&
      std::all_of(lower.begin(), lower.end(), [](char c) { return c >= 'a' && c <= 'z'; })) {
    add_word(lower);
    return;
  }
  UErrorCode status = U_ZERO_ERROR;
  if (iterator_.isNull() != 0)
    iterator_.adoptInstead(ubrk_open(UBRK_WORD, "", nullptr, 0, &status));
  const icu::LocalUTextPointer text(
      utext_openUTF8(nullptr, lower.data(), std::ssize(lower), &status));
  if (status > U_ZERO_ERROR) throw Error(fmt::format("ICU failed: {}", u_errorName(status)));
  UBreakIterator* iterator = iterator_.getAlias();
  ubrk_setUText(iterator, text.getAlias(), &status);
  for (std::int32_t begin = 0, end = 0; (end = ubrk_next(iterator)) != UBRK_DONE; begin = end) {
    add_word(std::string_view(lower).substr(begin, end - begin));
  }
}

}  // namespace ogive
