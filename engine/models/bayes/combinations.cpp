#include "engine/models/bayes/combinations.h"

#include <algorithm>
#include <bit>

#include "engine/runtime/random.h"

namespace ogive::bayes {

std::size_t Combinations::place_of(const double* row) const {
  std::uint64_t hash = 0;
  for (Index slot = 0; slot < width_; ++slot) {
    // Adding 0 makes -0 into 0. The swap brings the bits that vary in small integers to the bottom.
    const std::uint64_t bits =
        std::isnan(row[slot]) ? 1 : std::bit_cast<std::uint64_t>(row[slot] + 0.0);
    hash = (hash ^ __builtin_bswap64(bits) ^ (hash >> 32U)) * 0x9e3779b97f4a7c15U;
  }
  const auto same = [](double left, double right) {
    return left == right || (std::isnan(left) && std::isnan(right));
  };
  for (std::size_t place = Random(static_cast<Index>(hash))();; ++place) {
    place &= table_.size() - 1;
    const Index found = table_[place];
    if (found < 0 || std::equal(row, row + width_, &rows_[found * width_], same)) return place;
  }
}

void Combinations::add(const double* row) {
  Index& entry = table_[place_of(row)];
  if (entry >= 0) return;
  entry = size_++;
  for (Index slot = 0; slot < width_; ++slot) {
    rows_.push_back(std::isnan(row[slot]) ? std::nan("") : row[slot] + 0.0);
  }
  if (2 * size_ < std::ssize(table_)) return;
  table_.assign(4 * table_.size(), -1);
  for (Index number = 0; number < size_; ++number)
    table_[place_of(&rows_[number * width_])] = number;
}

void Combinations::add_all(ConstSpan rows) {
  for (Index first = 0; first < std::ssize(rows); first += width_) add(&rows[first]);
}

Vector Combinations::sorted_rows() const {
  std::vector<ConstSpan> order;
  order.reserve(size_);
  for (Index number = 0; number < size_; ++number)
    order.emplace_back(&rows_[number * width_], width_);
  std::ranges::sort(order, [](ConstSpan left, ConstSpan right) {
    return std::ranges::lexicographical_compare(left, right, comes_before);
  });
  Vector result;
  result.reserve(rows_.size());
  for (const ConstSpan row : order) result.insert(result.end(), row.begin(), row.end());
  return result;
}

}  // namespace ogive::bayes
