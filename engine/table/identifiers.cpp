#include "engine/table/identifiers.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "engine/runtime/random.h"
#include "engine/table/levels.h"
#include "engine/table/numbers.h"
#include "engine/table/unicode.h"

namespace ogive {
namespace {

// In fewer rows, an ordinary column may well count up or never repeat.
constexpr Index kConvincingRows = 30;
constexpr double kSmallestUnnamedKey = 1000;
constexpr std::size_t kFirstKeys = 1000;
// Up to this many distinct keys are counted exactly, and more to within about 1%.
constexpr std::size_t kHashes = 1 << 16;

// How pandas and R name a column of row numbers that had no name, even after several saves.
bool named_as_index(const Table& table, Index column) {
  const std::string& name = table.columns[column].name;
  return table.has_header &&
         (name.starts_with("Unnamed: 0") || (column == 0 && is_one_of(name, {"", "1", "...1"})));
}

// `PassengerId`, `user_id`, `rownames` or an unnamed first column, but not `paid` or `ACID`.
bool named_as_identifier(const Table& table, Index column) {
  if (!table.has_header) return false;
  if (named_as_index(table, column)) return true;
  const std::string& name = table.columns[column].name;
  const std::string key = name_key(name);
  if (is_one_of(key, {"id", "uid", "uuid", "guid", "rownames", "rowname", "rowid", "rownumber",
                      "rownum", "unnamed0", "userid", "customerid"})) {
    return true;
  }
  if (column == 0 && is_one_of(key, {"index", "idx", "row"})) return true;
  const std::string lower = folded(name);
  if (lower.starts_with("id_") || lower.starts_with("id ")) return true;
  if (name.size() < 3 || !lower.ends_with("id")) return false;
  const char before = name[name.size() - 3];
  const bool after_a_word = before >= 'a' && before <= 'z' && name[name.size() - 2] == 'I';
  return after_a_word || std::string_view(" _-.").find(before) != std::string_view::npos;
}

// A trend in time counts up too, and so does the x of a designed experiment.
bool named_as_quantity(const Table& table, Index column) {
  std::string key = name_key(table.columns[column].name);
  while (!key.empty() && is_digit(key.back())) key.pop_back();
  if (key.size() > 1 && key.ends_with('s')) key.pop_back();
  // R's `read.csv` names a column of row numbers `X`.
  return table.columns[column].name != "X" &&
         is_one_of(key, {"x", "t", "time", "trend", "period", "step", "second", "minute", "hour",
                         "day", "week", "month", "quarter", "year", "age", "dose", "size"});
}

// The order in which a database lists its keys: by value or as text.
bool mostly_rise(const std::vector<double>& values) {
  const Index count = std::ssize(values);
  Index by_value = 0;
  Index as_text = 0;
  for (Index i = 1; i < count; ++i) {
    by_value += values[i] > values[i - 1] ? 1 : 0;
    as_text += fmt::to_string(values[i]) > fmt::to_string(values[i - 1]) ? 1 : 0;
  }
  return count >= kConvincingRows && 10 * std::max(by_value, as_text) >= 9 * count;
}

}  // namespace

KeyEvidence::KeyEvidence(const Table& head, Index column)
    : may_be_keys_(head.has_header ? named_as_identifier(head, column) : column == 0),
      least_key_(head.has_header ? 0 : kSmallestUnnamedKey) {}

void KeyEvidence::add(const Cells& cells, Index rows) {
  const Rows all = {rows};
  if (rows_ == 0 && rows > 0) cells.read(all, 0, 1, &first_);
  double next = first_ + static_cast<double>(rows_);
  counts_up_ = counts_up_ && !cells.find(all, [&](double value) { return value != next++; });
  rows_ += rows;
  may_be_keys_ = may_be_keys_ && !cells.find(all, [&](double value) {
    if (!std::isnan(value)) add_key(value);
    return value < least_key_ || value > std::floor(value);
  });
}

void KeyEvidence::add_key(double key) {
  ++keys_;
  if (first_keys_.size() < kFirstKeys) first_keys_.push_back(key);
  const std::uint64_t hash = Random(std::bit_cast<Index>(key + 0.0))();
  if (hash <= cut_) hashes_.push_back(hash);
  if (hashes_.size() >= 2 * kHashes) keep_smallest();
}

void KeyEvidence::keep_smallest() {
  std::sort(hashes_.begin(), hashes_.end());
  hashes_.erase(std::unique(hashes_.begin(), hashes_.end()), hashes_.end());
  if (hashes_.size() < kHashes) return;
  hashes_.resize(kHashes);
  cut_ = hashes_.back();
}

void KeyEvidence::merge(const KeyEvidence& later) {
  if (rows_ == 0) first_ = later.first_;
  counts_up_ = counts_up_ && later.counts_up_ &&
               (later.rows_ == 0 || later.first_ == first_ + static_cast<double>(rows_));
  rows_ += later.rows_;
  may_be_keys_ = may_be_keys_ && later.may_be_keys_;
  keys_ += later.keys_;
  first_keys_.insert(first_keys_.end(), later.first_keys_.begin(), later.first_keys_.end());
  first_keys_.resize(std::min(first_keys_.size(), kFirstKeys));
  hashes_.insert(hashes_.end(), later.hashes_.begin(), later.hashes_.end());
  keep_smallest();
}

// Of n evenly spread hashes, the kth smallest is about k / n of the way up.
double KeyEvidence::distinct_share() {
  if (!may_be_keys_ || keys_ == 0) return 0;
  keep_smallest();
  const double distinct = static_cast<double>(hashes_.size()) * 0x1p64 / static_cast<double>(cut_);
  return distinct / static_cast<double>(keys_);
}

Oddity KeyEvidence::judge(const Table& head, Index column, bool only_feature) {
  const double distinct = distinct_share();
  bool identifier = false;
  if (named_as_identifier(head, column)) {
    // Frames that were joined end to end each count from the start.
    identifier = distinct > 0.9 ||
                 (may_be_keys_ && named_as_index(head, column) && mostly_rise(first_keys_));
  } else if (!only_feature && rows_ >= kConvincingRows) {
    const bool never_repeats = distinct >= (hashes_.size() < kHashes ? 1 : 0.98);
    identifier = (counts_up_ && (first_ == 0 || first_ == 1) && !named_as_quantity(head, column)) ||
                 (never_repeats && mostly_rise(first_keys_));
  }
  return identifier ? Oddity::identifier : Oddity::none;
}

Oddity judge_text(const Table& head, Index column, const CountedLevels& counted) {
  const std::vector<std::string>& levels = counted.column->levels;
  Index present = counted.rows;
  Index listed = 0;
  Index spaces = 0;
  bool repeats = false;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    if (counted.counts[i] == 0) continue;
    if (means_missing(levels[i])) {
      present -= counted.counts[i];
      continue;
    }
    ++listed;
    repeats = repeats || counted.counts[i] > 1;
    spaces += std::count(levels[i].begin(), levels[i].end(), ' ');
  }
  const Index distinct = listed * counted.thinning;
  // A column is a category as long as its values repeat enough to learn from.
  if (2 * distinct <= present) return Oddity::none;
  const bool wordy = spaces >= 3 * listed;
  const bool never_repeats = !repeats && 20 * distinct > 19 * present && present >= 8;
  const bool seldom_repeats = present >= kConvincingRows &&
                              (wordy || (10 * distinct > 7 * present && 2 * present > head.rows));
  if (!never_repeats && !seldom_repeats && !named_as_identifier(head, column)) return Oddity::none;
  return wordy ? Oddity::free_text : Oddity::identifier;
}

}  // namespace ogive
