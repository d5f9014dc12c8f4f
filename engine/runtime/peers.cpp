#include "engine/runtime/peers.h"

#include <ogive/ranks.h>

#include "engine/runtime/peers_message.h"

namespace ogive {

Peers::Peers(Ranks* ranks) : ranks_(ranks != nullptr && ranks->size() > 1 ? ranks : nullptr) {}

int Peers::rank() const { return ranks_ != nullptr ? ranks_->rank() : 0; }

int Peers::size() const { return ranks_ != nullptr ? ranks_->size() : 1; }

Vector Peers::merge(Vector own, const Merge& fold) const {
  return merge_results([&] { return std::move(own); }, fold);
}

Vector Peers::merge_results(const std::function<Vector()>& work, const Merge& fold) const {
  return combine(work, [&](Vector& earlier, ConstSpan later) {
    if (earlier.size() != later.size()) return false;
    fold(earlier, later);
    return true;
  });
}

bool Peers::any(bool own) const { return merge({own ? 1.0 : 0.0})[0] > 0; }

Index Peers::first_of(Index count) const {
  const std::vector<Vector> counts = gather(Vector{static_cast<double>(count)});
  Index first = 0;
  for (int lower = 0; lower < rank(); ++lower) first += static_cast<Index>(counts[lower][0]);
  return first;
}

std::vector<Vector> Peers::gather(Vector own) const {
  own.insert(own.begin(), static_cast<double>(own.size()));
  const Vector all = combine([&] { return std::move(own); },
                             [](Vector& earlier, ConstSpan later) {
                               earlier.insert(earlier.end(), later.begin(), later.end());
                               return true;
                             });
  std::vector<Vector> each;
  for (auto at = all.begin(); at != all.end(); at += 1 + std::ssize(each.back())) {
    each.emplace_back(at + 1, at + 1 + static_cast<Index>(*at));
  }
  return each;
}

std::vector<std::string> Peers::gather(const std::string& own) const {
  std::vector<std::string> each;
  for (const Vector& words : gather(packed_text(own))) each.push_back(unpacked_text(words));
  return each;
}

std::vector<Vector> Peers::deal(std::vector<Vector> parcels) const {
  // These exchanges have a pattern of their own, which a rank that has failed could not answer.
  std::ignore = merge({});
  for (int round = 0; round < size(); ++round) {
    const int partner = (round - rank() + size()) % size();
    if (partner == rank()) continue;
    Message parcel{std::move(parcels[partner])};
    parcels[partner] = trade(partner, parcel).body;
  }
  return parcels;
}

}  // namespace ogive
