// Each rank guesses that its share begins at the first line after its part of the bytes, and finds
// where its last row ends. A guess inside a quoted cell shows when the rank before ends elsewhere.
#include "engine/io/readers.h"
#include "engine/runtime/packing.h"
#include "engine/runtime/peers.h"

namespace ogive {
namespace {

struct Range {
  bool begins_file = true;
  Index begin = 0;
  Index end = 0;
  Index lines = 0;

  void fields(auto& visit) { visit(begins_file, begin, end, lines); }
};

Index line_start(std::string_view text, Index index, Index count) {
  const char* end = text.data() + text.size();
  const char* at = text.data() + std::ssize(text) / count * index;
  if (index == count) return std::ssize(text);
  return index == 0 ? 0 : after_line_end(find_line_end(at, end), end) - text.data();
}

// The first end of a row from `stop` on. Only rows that hold a quote need to be scanned.
Index row_end(std::string_view text, Index begin, Index stop, char separator) {
  CellScanner scanner = {text.data() + begin, text.data() + text.size(), separator};
  try {
    while (scanner.at < text.data() + stop) {
      const std::string_view rest(scanner.at, text.data() + stop);
      const std::size_t quote = rest.find('"');
      if (quote == std::string_view::npos) return stop;
      scanner.at += rest.find_last_of("\r\n", quote) + 1;
      while (!scanner.next().last) {
      }
    }
  } catch (const LineError&) {
    return stop;  // The guess was wrong, or else the parser will report this.
  }
  return scanner.at - text.data();
}

}  // namespace

Chunk share_of(const Chunk& body, Share share, std::optional<char> separator,
               const Executor& executor) {
  const Peers peers(executor);
  const std::string_view text = body.text;
  const Index stop = line_start(text, share.index + 1, share.count);
  const bool is_last = share.index + 1 == share.count;
  const auto measure = [&](Index begin) {
    const Index end =
        std::max(begin, separator && !is_last ? row_end(text, begin, stop, *separator) : stop);
    return Range{share.index == 0, begin, end,
                 is_last ? 0 : count_line_ends(text.substr(begin, end - begin))};
  };
  for (Range own = measure(line_start(text, share.index, share.count));;) {
    std::vector<Range> all;
    bool agreed = true;
    for (const std::string& bytes : peers.gather(packed(own))) {
      const auto range = unpacked<Range>(bytes);
      agreed = agreed && (range.begins_file || range.begin == all.back().end);
      all.push_back(range);
    }
    const Index rank = peers.rank();
    if (agreed) {
      Chunk rows = {text.substr(own.begin, own.end - own.begin), body.first_line};
      for (Index before = 1; before <= share.index; ++before) {
        rows.first_line += all[rank - before].lines;
      }
      return rows;
    }
    if (own.begins_file || own.begin == all[rank - 1].end) continue;
    if (all[rank - 1].end > std::ssize(text)) throw InputError("the ranks see different files");
    own = measure(all[rank - 1].end);
  }
}

}  // namespace ogive
