#include "engine/table/words.h"

#include <algorithm>

#include "engine/table/hashing.h"
#include "engine/table/word_breaker.h"

namespace ogive {
namespace {

constexpr double kNanosecondsPerText = 1000;

// Each part breaks common words anew, so there is just one for each thread. No result depends on
// where the parts end.
Index texts_per_part(const std::vector<std::string>& texts, const Executor& executor) {
  constexpr Index kFewest = 256;
  return std::max(kFewest, std::ssize(texts) / executor.threads() + 1);
}

}  // namespace

std::vector<std::string> learn_words(const std::vector<std::string>& texts,
                                     const std::vector<Index>& uses, Index hash_bits,
                                     const Executor& executor) {
  const Index count = std::ssize(texts);
  const Index step = texts_per_part(texts, executor);
  std::vector<Dictionary> parts(count / step + 1);
  executor.for_each(
      std::ssize(parts), kNanosecondsPerText * static_cast<double>(count), [&](Index part) {
        WordBreaker breaker([&](std::string_view word) {
          return parts[part].add_copy(hash_bits > 0 ? bucket_of(word, hash_bits) : word);
        });
        std::vector<std::int32_t> codes;
        for (Index text = part * step; text < std::min(count, (part + 1) * step); ++text) {
          if (uses[text] > 0) breaker.split(texts[text], codes);
        }
      });
  for (std::size_t part = 1; part < parts.size(); ++part) parts[0].merge(parts[part]);
  return parts[0].strings();
}

WordCounts::WordCounts(const std::vector<std::string>& texts, const Dictionary& vocabulary,
                       Index hash_bits, const Executor& executor)
    : part_texts_(texts_per_part(texts, executor)), parts_(texts.size() / part_texts_ + 1) {
  const Index count = std::ssize(texts);
  executor.for_each(std::ssize(parts_), kNanosecondsPerText * static_cast<double>(count),
                    [&](Index index) {
                      WordBreaker breaker([&](std::string_view word) {
                        return vocabulary.find(hash_bits > 0 ? bucket_of(word, hash_bits) : word);
                      });
                      std::vector<std::int32_t> codes;
                      Part part;
                      const Index end = std::min(count, (index + 1) * part_texts_);
                      for (Index text = index * part_texts_; text < end; ++text) {
                        breaker.split(texts[text], codes);
                        std::sort(codes.begin(), codes.end());
                        for (std::size_t i = 0; i < codes.size(); ++i) {
                          if (i == 0 || codes[i] != codes[i - 1])
                            part.counts.push_back({codes[i], 0});
                          ++part.counts.back().count;
                        }
                        part.starts.push_back(part.counts.size());
                      }
                      parts_[index] = std::move(part);
                    });
}

std::span<const WordCount> WordCounts::of_text(Index text) const {
  const Part& part = parts_[text / part_texts_];
  const Index at = text % part_texts_;
  return {part.counts.data() + part.starts[at], part.counts.data() + part.starts[at + 1]};
}

}  // namespace ogive
