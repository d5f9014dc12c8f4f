#include "engine/report/html/curves.h"

#include <algorithm>
#include <cmath>

#include "engine/models/metrics_auc.h"

namespace ogive::html {
namespace {

constexpr double kBins = 10;
constexpr double kLeastBinRows = 10;
constexpr double kNormal975 = 1.959963984540054;

RankedRow scored(const Sample& sample, Index at, Index k, double score) {
  return {score, sample.class_of(at) == k ? sample.weight(at) : -sample.weight(at)};
}

// Keeps a point once the curve has moved on by `spacing`, and the point before a leap.
class Thinned {
 public:
  Thinned(Points& points, double spacing) : points_(points), spacing_(spacing) {}

  void add(Point point) {
    if (pending_ && distance(last_, point) >= spacing_) points_.push_back(last_);
    pending_ = !points_.empty() && distance(points_.back(), point) < spacing_;
    if (!pending_) points_.push_back(point);
    last_ = point;
  }
  void finish() {
    if (pending_) points_.push_back(last_);
  }

 private:
  static double distance(Point a, Point b) { return std::abs(a.x - b.x) + std::abs(a.y - b.y); }

  Points& points_;
  double spacing_;
  Point last_;
  bool pending_ = false;
};

}  // namespace

Ranking rank(const Sample& sample, Index chosen, Index most_points) {
  std::vector<RankedRow> rows;
  double inside = 0;
  double outside = 0;
  for (Index at = 0; at < sample.size(); ++at) {
    const Index end = chosen == kPooled ? sample.outputs : chosen + 1;
    for (Index k = std::max<Index>(chosen, 0); k < end; ++k) {
      // The log-odds still tell rows apart where the probability has rounded to 1.
      const double other = sample.outputs == 2 ? sample.prediction(at, 1 - k) : 0;
      rows.push_back(scored(sample, at, k, other - sample.prediction(at, k)));
      (rows.back().weight > 0 ? inside : outside) += sample.weight(at);
    }
  }
  if (inside == 0 || outside == 0) return {};
  sort_by_score(rows);

  Ranking result{.prevalence = inside / (inside + outside)};
  Thinned roc(result.roc, 2 / static_cast<double>(most_points));
  Thinned precision(result.precision, 4 / static_cast<double>(most_points));
  Point before;
  roc.add(before);
  double hits = 0;
  double alarms = 0;
  for (auto row = rows.begin(); row != rows.end(); ++row) {
    (row->weight > 0 ? hits : alarms) += std::abs(row->weight);
    if (row + 1 != rows.end() && row[1].score == row->score) continue;
    const Point rates{alarms / outside, hits / inside};
    const double share = hits / (hits + alarms);
    result.auc += (rates.x - before.x) * (rates.y + before.y) / 2;
    result.average_precision += (rates.y - before.y) * share;
    roc.add(rates);
    // Steps, whose area is the average precision: a straight line between two points overstates it.
    if (rates.y > before.y) {
      precision.add({before.y, share});
      precision.add({rates.y, share});
    }
    before = rates;
  }
  roc.finish();
  precision.finish();
  return result;
}

std::vector<CalibrationBin> calibrate(const Sample& sample) {
  std::vector<RankedRow> rows;
  double total = 0;
  for (Index at = 0; at < sample.size(); ++at) {
    Index k = sample.outputs == 2 ? 1 : 0;
    for (Index other = 1; other < sample.outputs && sample.outputs > 2; ++other) {
      if (sample.prediction(at, other) > sample.prediction(at, k)) k = other;
    }
    rows.push_back(scored(sample, at, k, std::exp(sample.prediction(at, k))));
    total += sample.weight(at);
  }
  sort_by_score(rows);

  // A few rows with large weights stand for many.
  const double size = std::max(total, static_cast<double>(rows.size()));
  const double each = total / std::clamp(std::floor(size / kLeastBinRows), 2.0, kBins);
  std::vector<CalibrationBin> bins;
  double passed = 0;
  for (auto row = rows.begin(); row != rows.end();) {
    const double end = (std::floor(passed / each + 1e-6) + 1 - 1e-6) * each;
    double weight = 0;
    double squares = 0;
    CalibrationBin& bin = bins.emplace_back();
    do {
      weight += std::abs(row->weight);
      squares += row->weight * row->weight;
      bin.predicted += std::abs(row->weight) * row->score;
      bin.observed += std::max(row->weight, 0.0);
    } while (++row != rows.end() && (passed + weight < end || row->score == row[-1].score));
    passed += weight;
    bin.predicted /= weight;
    const double p = bin.observed /= weight;
    // A sample is worth Kish's effective size.
    const double n = sample.complete ? weight : weight / squares * weight;
    const double pull = kNormal975 * kNormal975 / n;
    const double half = kNormal975 * std::sqrt(std::max(p * (1 - p), 0.0) / n + pull / (4 * n));
    bin.lower = (p + pull / 2 - half) / (1 + pull);
    bin.upper = (p + pull / 2 + half) / (1 + pull);
  }
  return bins;
}

}  // namespace ogive::html
