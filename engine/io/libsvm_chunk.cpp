#include "engine/io/libsvm_chunk.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "engine/runtime/limits.h"
#include "engine/table/numbers.h"
#include "engine/table/numeric_cells.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

constexpr bool ends_token(char c) { return is_blank(c) || is_line_end(c) || c == '#'; }

class ChunkParser {
 public:
  ChunkParser(const Chunk& chunk, bool text_labels, const SparseOutput& out, LibsvmChunk& result)
      : end_(chunk.text.data() + chunk.text.size()),
        line_(chunk.first_line),
        text_labels_(text_labels),
        out_(out),
        result_(result) {}

  void parse(const char* at) {
    for (; at != end_; ++line_) {
      while (at != end_ && is_blank(*at)) ++at;
      if (at != end_ && !ends_token(*at)) {
        at = parse_features(parse_label(at));
        add_origin(result_.origins, {.first_row = result_.rows, .line = line_});
        out_.ends[result_.rows++] = result_.entries;
      }
      if (at != end_ && *at == '#') at = find_line_end(at, end_);
      at = after_line_end(at, end_);
    }
  }

 private:
  [[nodiscard]] std::string_view token_at(const char* at) const {
    const char* stop = at;
    while (stop != end_ && !ends_token(*stop)) ++stop;
    return {at, stop};
  }

  [[noreturn]] void fail(const char* at, std::string_view problem) const {
    throw LineError{line_, fmt::format("{} {}", in_quotes(token_at(at)), problem)};
  }

  const char* parse_label(const char* at) {
    std::string_view label = token_at(at);
    for (const char c : label) {
      if (c == ':') label = label.substr(0, 0);  // Data to predict may have no label.
      if (c == ',') fail(at, "is several labels, and a row can have only one");
    }
    double& out = out_.labels[result_.rows];
    if (text_labels_) {
      out = result_.labels.add(label, end_);
    } else {
      out = plain_number(label).value_or(kMissing);
      if (std::isnan(out) && !means_missing_number(label))
        fail(at, "is not a number; correct the label");
    }
    return at + label.size();
  }

  [[gnu::noinline, gnu::flatten]] const char* parse_features(const char* at) {
    const char* const end = end_;
    std::uint32_t* const indices = out_.indices;
    const Index first = result_.entries;
    Index entries = first;
    Index previous = -1;
    bool rising = true;
    bool whole = true;  // Counts are whole in every column, so one fraction settles the row.

    while (at != end) {
      if (*at == ' ') ++at;
      std::uint32_t index = 0;
      const auto [colon, fault] = std::from_chars(at, end, index);
      if (fault != std::errc() || end - colon < 2 || *colon != ':') {
        if (at == end || is_line_end(*at) || *at == '#') break;
        at = skip_other(at, fault);
        continue;
      }
      const char* stop = colon + 2;
      double value = 1;
      if (colon[1] != '1' || stop == end || *stop != ' ') {
        stop = whole ? scan_whole_number(colon + 1, end, value) : nullptr;
        if (stop == nullptr || stop == end || !ends_token(*stop)) {
          whole = false;
          stop = scan_number(colon + 1, end, '.', value);
          if (is_out_of_range(value)) fail_range(at);
        }
        if (stop == nullptr || (stop != end && !ends_token(*stop))) fail_value(at);
        if (value != 1 && result_.all_ones) start_values(entries);
      }
      rising = rising && index > previous;
      previous = index;
      indices[entries] = index - 1;
      if (!result_.all_ones) out_.values[entries] = value;
      ++entries;
      at = stop;
    }
    result_.entries = entries;
    if (!rising) sort_row(first);
    if (entries > first) {
      result_.has_index_0 = result_.has_index_0 || indices[first] + 1 == 0;
      result_.largest_index = std::max<Index>(result_.largest_index, indices[entries - 1] + 1);
    }
    return at;
  }

  // More blanks, or a query's number, which is for ranking.
  [[gnu::noinline]] const char* skip_other(const char* at, std::errc fault) const {
    if (is_blank(*at)) return at + 1;
    const std::string_view token = token_at(at);
    if (token.starts_with("qid:")) return at + token.size();
    if (fault == std::errc::result_out_of_range) {
      fail(at, fmt::format("has an index above the limit of {}", kMostFeatureIndex));
    }
    fail_value(at);
  }

  [[noreturn, gnu::noinline]] void fail_value(const char* at) const {
    fail(at, "is not index:value, with a whole index and a finite value; correct or remove it");
  }

  [[noreturn, gnu::noinline]] void fail_range(const char* at) const {
    fail(at, fmt::format("is beyond the limit of {}; correct it, or rescale the feature",
                         kLargestFeature));
  }

  [[gnu::noinline]] void start_values(Index entries) {
    std::fill_n(out_.values, entries, 1.0);
    result_.all_ones = false;
  }

  [[gnu::noinline]] void sort_row(Index first) {
    const Index end = result_.entries;
    row_.clear();
    for (Index i = first; i < end; ++i) {
      row_.emplace_back(out_.indices[i] + 1, result_.all_ones ? 1 : out_.values[i]);
    }
    std::sort(row_.begin(), row_.end());
    for (Index i = first; i < end; ++i) {
      const auto [index, value] = row_[i - first];
      if (i > first && index == row_[i - first - 1].first) {
        throw LineError{line_, fmt::format("index {} occurs twice in the row; remove one", index)};
      }
      out_.indices[i] = index - 1;
      if (!result_.all_ones) out_.values[i] = value;
    }
  }

  const char* end_;
  Index line_;
  bool text_labels_;
  SparseOutput out_;
  LibsvmChunk& result_;
  std::vector<std::pair<std::uint32_t, double>> row_;
};

}  // namespace

LibsvmChunk parse_libsvm_chunk(const Chunk& chunk, bool text_labels, const SparseOutput& out) {
  LibsvmChunk result;
  try {
    ChunkParser(chunk, text_labels, out, result).parse(chunk.text.data());
  } catch (const LineError& error) {
    result.error = error;
  }
  return result;
}

}  // namespace ogive
