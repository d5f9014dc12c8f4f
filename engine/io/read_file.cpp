#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>
#include <cstring>

#include "engine/io/arrow_helper.h"
#include "engine/io/readers.h"
#include "engine/io/shard_file.h"
#include "engine/runtime/limits.h"
#include "engine/runtime/memory_limit.h"

namespace ogive {
namespace {

// A quoted cell may run this far past a batch before the batch has to be parsed again.
constexpr Index kLookAhead = 256 << 10;

// Many times as quick as `find_last_of`, which matters for a line that never ends.
std::size_t last_line_end(std::string_view text) {
  const void* end = memrchr(text.data(), '\n', text.size());
  const std::size_t from = end != nullptr ? static_cast<const char*>(end) - text.data() : 0;
  if (const void* later = memrchr(text.data() + from, '\r', text.size() - from)) end = later;
  return end != nullptr ? static_cast<const char*>(end) - text.data() : std::string_view::npos;
}

// Text that is read from the front, in whole lines.
struct Lines {
  Input& input;
  Index line = 1;

  /// At least `bytes` and `lines`, or else all that is left.
  Chunk ahead(Index bytes, Index lines = 1) {
    for (Index wanted = bytes + kLookAhead;; wanted *= 2) {
      input.fill(wanted);
      const std::string_view text = input.text;
      if (!input.more) return {text, line};
      // A CR at the very end may yet have an LF after it.
      const std::size_t last = last_line_end(text.substr(0, text.size() - 1));
      if (last != std::string_view::npos) {
        const Chunk whole = {{text.data(), after_line_end(&text[last], &text.back() + 1)}, line};
        if (std::ssize(whole.text) >= bytes && has_lines(whole, lines)) return whole;
      }
      if (static_cast<Index>(text.size() - (last + 1)) > kMostLineBytes) {
        fail_long_line(input.name, line + count_line_ends(text));
      }
    }
  }

  static bool has_lines(Chunk text, Index lines) {
    while (--lines > 0 && !text.text.empty()) text.skip_line();
    return !text.text.empty();
  }

  /// `rest` is what a reader left of `ahead`. Where that ended the input, it may end sooner.
  void keep(const Chunk& rest) {
    input.text = input.more ? input.text.substr(rest.text.data() - input.text.data()) : rest.text;
    line = rest.first_line;
  }
};

using ReadBatch = std::function<Table(Chunk&, Stretch)>;

void read_text(Lines& lines, const ReadBatch& read, const Reading& reading,
               const BatchVisitor& visit) {
  const Index batch_bytes = reading.batching.batch_bytes;
  const bool at_once =
      !lines.input.more && std::ssize(lines.input.text) <= reading.batching.whole_bytes;
  Index look_ahead = kLookAhead;
  for (bool last = false; !last;) {
    Chunk text = lines.ahead(batch_bytes + look_ahead, 2);
    const char* const end = text.text.data() + text.text.size();
    const char* cut = end;
    if (!at_once && (lines.input.more || std::ssize(text.text) > batch_bytes + kLookAhead)) {
      cut = after_line_end(find_line_end(text.text.data() + batch_bytes, end), end);
    }
    last = cut == end && !lines.input.more;
    Table table;
    try {
      table = read(text,
                   {cut - text.text.data(), last, at_once && reading.only_file && !reading.share});
    } catch (const OpenQuote&) {
      if (!lines.input.more || look_ahead > kMostLineBytes) throw;
      look_ahead *= 8;
      continue;
    }
    lines.keep(text);
    if (!visit({std::move(table)})) return;
    trim_memory();
  }
}

// Only a file that is all at hand can be cut. Returns false if no rows are this rank's.
bool take_share(Lines& lines, std::optional<char> separator, bool can_cut, const Reading& reading) {
  if (!reading.share) return true;
  const Chunk own = share_of(can_cut ? Chunk{lines.input.text, lines.line} : Chunk{},
                             *reading.share, separator, reading.executor);
  if (can_cut) lines.keep(own);
  return can_cut || reading.share->index == 0;
}

}  // namespace

void read_file(const std::string& path, const Reading& reading, const BatchVisitor& visit) {
  const ReadOptions& options = reading.options;
  Input input = open_data(path);
  unpack(input);
  if (is_shard_file(input.text)) {
    if (reading.share) share_of({}, *reading.share, {}, reading.executor);
    return read_shards(input, reading.share.value_or(Share{}), reading.executor, visit);
  }
  refuse_other_formats(input, options);
  decode(input, options.encoding);
  const bool can_cut = !input.more;
  Lines lines = {input};
  lines.ahead(0);  // Refuses an endless line before a whole batch of it is held.
  for (Index i = 0; i < options.skip_lines.value_or(0) && !input.text.empty(); ++i) {
    Chunk text = lines.ahead(0, 2);
    text.skip_line();
    lines.keep(text);
  }
  // The format is told from some lines, however long they are.
  constexpr Index kTellingLines = 8;
  const bool is_first = reading.share.value_or(Share{}).index == 0;
  Chunk text = lines.ahead(is_first ? reading.batching.whole_bytes : 0, kTellingLines);
  const bool libsvm = options.format == FileFormat::automatic
                          ? options.separator.empty() &&
                                looks_like_libsvm(text.text).value_or(reading.expected.libsvm)
                          : options.format == FileFormat::libsvm;
  if (libsvm) {
    if (!take_share(lines, {}, can_cut, reading)) return;
    const auto read = [&](Chunk& rest, Stretch stretch) {
      return read_libsvm(input.name, rest, stretch, reading);
    };
    return read_text(lines, read, reading, visit);
  }
  DelimitedReader reader(input.name, text, !input.more, reading);
  lines.keep(text);
  if (!take_share(lines, reader.separator(), can_cut, reading)) return;
  const auto read = [&](Chunk& rest, Stretch stretch) { return reader.read(rest, stretch); };
  read_text(lines, read, reading, visit);
}

}  // namespace ogive
