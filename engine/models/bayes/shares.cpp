#include "engine/models/bayes/shares.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/models/bayes/factor.h"

namespace ogive::bayes {

void log_shares(ConstSpan counts, ConstSpan coordinates, Span log_probabilities) {
  if (counts.empty()) return;
  Index largest = 0;
  for (Index at = 0; at < std::ssize(counts); ++at) {
    log_probabilities[at] = std::log(std::max(counts[at], 0.0)) + coordinate(coordinates, at);
    if (log_probabilities[at] > log_probabilities[largest]) largest = at;
  }
  const double top = log_probabilities[largest];
  if (top == kLogZero) {
    std::ranges::fill(log_probabilities, -std::log(static_cast<double>(counts.size())));
    return;
  }
  // Summed apart from the largest, which in a joint table can dwarf them all.
  double others = 0;
  for (Index at = 0; at < std::ssize(counts); ++at) {
    if (at == largest) continue;
    others +=
        coordinates.empty() ? std::max(counts[at], 0.0) : std::exp(log_probabilities[at] - top);
  }
  const double excess = std::log1p(coordinates.empty() ? others / counts[largest] : others);
  for (double& value : log_probabilities) value = value - top - excess;
}

double shares_log_likelihood(ConstSpan counts, ConstSpan log_probabilities, double sign,
                             Span gradient) {
  const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
  double value = 0;
  for (std::size_t at = 0; at < counts.size(); ++at) {
    if (log_probabilities[at] == kLogZero) continue;
    value += counts[at] * log_probabilities[at];
    if (gradient.empty()) continue;
    gradient[at] += sign * (counts[at] - total * std::exp(log_probabilities[at]));
  }
  return value;
}

}  // namespace ogive::bayes
