#include "engine/models/bayes/joint_index.h"

#include <algorithm>
#include <set>

namespace ogive::bayes {

JointIndex::JointIndex(const BayesLayout& layout) : width(layout.columns()), combinations(width) {
  const ConstSpan all = layout.combinations;
  std::vector<std::set<double>> distinct(width);
  for (Index first = 0; first < std::ssize(all); first += width) {
    if (first + width > std::ssize(all) ||
        (first > 0 &&
         !std::ranges::lexicographical_compare(all.subspan(first - width, width),
                                               all.subspan(first, width), comes_before))) {
      throw InputError("the model's combinations are not whole rows in rising order");
    }
    Index shown = 0;
    for (Index slot = 0; slot < width; ++slot) {
      if (std::isnan(all[first + slot])) continue;
      distinct[slot].insert(all[first + slot]);
      ++shown;
    }
    complete.push_back(shown == width);
    complete_count += shown == width ? 1 : 0;
  }
  combinations.add_all(all);
  for (const std::set<double>& column : distinct) values.emplace_back(column.begin(), column.end());
}

Index JointIndex::level(Index slot, double value) const {
  const auto found = std::ranges::lower_bound(values[slot], value);
  return found != values[slot].end() && *found == value ? found - values[slot].begin() : -1;
}

void JointIndex::find_matches(const double* query, std::vector<Index>& matches) const {
  const auto is_missing = [](double value) { return std::isnan(value); };
  if (complete_count == size() && std::none_of(query, query + width, is_missing)) {
    if (const Index found = combinations.find(query); found >= 0) matches.push_back(found);
    return;
  }
  // Combinations `first` to `end - 1` share their values before `slot`.
  struct Branch {
    Index slot, first, end;
  };
  std::vector<Branch> open = {{0, 0, size()}};
  while (!open.empty()) {
    const Branch branch = open.back();
    open.pop_back();
    if (branch.slot == width) {
      matches.push_back(branch.first);
      continue;
    }
    const double wanted = query[branch.slot];
    // The first combination from `low` on whose value is not `early`.
    const auto search = [&](Index low, const auto& early) {
      for (Index high = branch.end; low < high;) {
        const Index middle = low + (high - low) / 2;
        if (early(row(middle)[branch.slot])) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return low;
    };
    for (Index first = branch.first, end = 0; first < branch.end; first = end) {
      const double value = row(first)[branch.slot];
      if (value == wanted || is_missing(value) || is_missing(wanted)) {
        end = search(first + 1, [&](double other) { return !comes_before(value, other); });
        open.push_back({branch.slot + 1, first, end});
      } else {
        const double next = value < wanted ? wanted : NAN;
        end = search(first + 1, [&](double other) { return comes_before(other, next); });
      }
    }
  }
}

}  // namespace ogive::bayes
