#include "engine/models/inference/margin_cone.h"

#include <array>
#include <cmath>

#include "engine/models/inference/covariance_root.h"
#include "engine/models/inference/row_access.h"
#include "engine/objectives/root_builder.h"
#include "kernels/vectors.h"

namespace ogive::inference {
namespace {

using Answer = Separability::Answer;

// M rises a hundredfold in each stage. A QR factorization keeps some digits up to the last.
constexpr int kStages = 9;
constexpr int kMostStageSteps = 30;
constexpr double kSettled = 1e-4;
// A margin this far below zero, beside the largest, is rounding.
constexpr double kOnTheBoundary = 1e-9;
// Step lengths that one pass tries.
constexpr int kLengths = 48;
// An answer usually takes about this many steps, so with time for fewer none is sought.
constexpr double kUsualSteps = 15;

class Cone {
 public:
  Cone(const Problem& problem, const std::vector<Index>& columns, bool intercept)
      : problem_(problem),
        intercept_(intercept),
        slots_(problem.terms.columns),
        width_(std::ssize(columns) + 1),
        classes_(std::ssize(problem.likelihood.classes)),
        size_((classes_ - 1) * width_),
        weights_(size_) {
    for (Index slot = 1; slot < width_; ++slot) slots_[columns[slot - 1]] = slot;
  }

  [[nodiscard]] double step_cost() const {
    return row_cost() * static_cast<double>(problem_.data.shape().rows) + std::pow(size_, 3);
  }

  /// Returns how much a whole Newton step would have gained.
  double improve(double penalty) {
    Vector root = least_squares(penalty);
    const Index stride = size_ + 1;
    Vector step(size_);
    double gain = 0;
    for (Index a = size_ - 1; a >= 0; --a) {
      const double* const line = &root[a * stride];
      if (line[a] == 0) continue;
      gain += line[size_] * line[size_];
      step[a] =
          (line[size_] - kernels::dot(line + a + 1, step.data() + a + 1, size_ - a - 1)) / line[a];
    }
    kernels::add_scaled(step_length(step, penalty), step.data(), weights_.data(), size_);
    return gain;
  }

  /// The most by which a margin is below zero, and above it.
  [[nodiscard]] Vector extremes() const {
    const auto widen = [](Span earlier, ConstSpan later) {
      for (const int at : {0, 1}) earlier[at] = std::max(earlier[at], later[at]);
    };
    const auto kernel = [&](const Shard& shard, Span partial) {
      for_each_pair(shard, [&](const Pair& pair) {
        const double margin = pair.times(weights_);
        widen(partial, std::array{-margin, margin});
      });
    };
    return problem_.data.reduce({2, row_cost() / 10, kernel, widen});
  }

  [[nodiscard]] Vector sizes() const {
    Vector result(width_ - 1);
    for (Index at = 0; at < size_; ++at) {
      if (at % width_ > 0) result[at % width_ - 1] += std::abs(weights_[at]) * lengths_[at];
    }
    return result;
  }

 private:
  // A row's class and another. The first class has no weights.
  struct Pair {
    const Vector& terms;
    Index own;
    Index other;

    [[nodiscard]] double times(const Vector& weights) const {
      const Index width = std::ssize(terms);
      const auto score = [&](Index k) {
        return k == 0 ? 0 : kernels::dot(terms.data(), &weights[(k - 1) * width], width);
      };
      return score(own) - score(other);
    }
  };

  [[nodiscard]] double row_cost() const {
    const auto size = static_cast<double>(size_);
    return static_cast<double>(classes_ - 1) * (100 + size * (2 + 0.1 * size));
  }

  template <class Use>
  void for_each_pair(const Shard& shard, const Use& use) const {
    const double* const centre = intercept_ ? problem_.centres() : nullptr;
    Vector terms(width_);
    for (Index position = 0; position < shard.rows.count; ++position) {
      std::ranges::fill(terms, 0.0);
      kernels::for_each_entry(
          shard.features, shard.rows.part(position, 1), [&](Index, Index column, double value) {
            terms[slots_[column]] = centre != nullptr ? value - centre[column] : value;
          });
      terms[0] = intercept_ ? 1 : 0;
      for_each_class(problem_.likelihood, shard, shard.rows[position], [&](Index own, double) {
        for (Index other = 0; other < classes_; ++other) {
          if (other != own) use(Pair{terms, own, other});
        }
      });
    }
  }

  // The triangle of the weighted pairs, with what they lack as a last column. The first is
  // unweighted, and shows which terms are dependent: those are left out from then on.
  Vector least_squares(double penalty) {
    const Index stride = size_ + 1;
    const auto kernel = [&](const Shard& shard, Span partial) {
      RootBuilder builder(partial, stride);
      for_each_pair(shard, [&](const Pair& pair) {
        const double margin = pair.times(weights_);
        const double weight = margin < 0 ? 1 + penalty : 1;
        double* const line = builder.new_row();
        for (const auto& [k, sign] : {std::pair{pair.own, 1.0}, {pair.other, -1.0}}) {
          for (Index slot = 0, at = (k - 1) * width_; slot < width_ && k > 0; ++slot, ++at) {
            if (!lengths_.empty() && lengths_[at] == 0) continue;
            line[at * RootBuilder::kStride] = sign * std::sqrt(weight) * pair.terms[slot];
          }
        }
        line[size_ * RootBuilder::kStride] = (1 - weight * margin) / std::sqrt(weight);
      });
      builder.flush();
    };
    Vector root = problem_.data.reduce({stride * stride, row_cost(), kernel, merge_roots(stride)});
    if (!lengths_.empty()) return root;
    const TriangularFactor factor = TriangularFactor::from_root(root, stride);
    for (Index at = 0; at < size_; ++at) {
      lengths_.push_back(factor.root(at, at) != 0 ? length_of(factor, at) : 0);
    }
    return least_squares(penalty);
  }

  // Just past the least along the step, so that the pair that stops it is counted next time.
  [[nodiscard]] double step_length(const Vector& step, double penalty) const {
    std::array<double, kLengths> lengths = {};
    const auto first_rising = [&] {
      const auto kernel = [&](const Shard& shard, Span partial) {
        std::array<double, kLengths> slopes = {};
        for_each_pair(shard, [&](const Pair& pair) {
          const double margin = pair.times(weights_);
          const double move = pair.times(step);
          for (int at = 0; at < kLengths; ++at) {
            const double moved = margin + lengths[at] * move;
            slopes[at] += move * (moved - 1 + penalty * std::min(moved, 0.0));
          }
        });
        add_to(partial, slopes);
      };
      const Vector slopes = problem_.data.reduce({kLengths, row_cost() / 4, kernel});
      return lengths[std::find_if(slopes.begin(), slopes.end() - 1,
                                  [](double slope) { return slope >= 0; }) -
                     slopes.begin()];
    };
    for (int at = 0; at < kLengths; ++at) lengths[at] = std::ldexp(1.0, at + 2 - kLengths);
    const double most = first_rising();
    for (int at = 0; at < kLengths; ++at) lengths[at] = most * (kLengths + at + 1) / (2 * kLengths);
    return first_rising();
  }

  const Problem& problem_;
  bool intercept_;
  /// Each column's place among a pair's terms, of which the intercept's is 0; or 0 if it has none.
  std::vector<Index> slots_;
  Index width_;
  Index classes_;
  Index size_;
  Vector weights_;
  /// Each term's length over all pairs, or 0 where it is dependent.
  Vector lengths_;
};

}  // namespace

Separability separability(const Problem& problem, const std::vector<Index>& columns, bool intercept,
                          double& nanoseconds) {
  Cone cone(problem, columns, intercept);
  if (kUsualSteps * cone.step_cost() > nanoseconds) return {};
  for (int stage = 1; stage <= kStages && nanoseconds > 0; ++stage) {
    bool settled = false;
    for (int step = 0; step < kMostStageSteps && !settled && nanoseconds > 0; ++step) {
      settled = cone.improve(std::pow(100.0, stage)) < kSettled;
      nanoseconds -= cone.step_cost();
    }
    const Vector extremes = cone.extremes();
    if (settled && extremes[1] < 0.5) return {Answer::no};
    if (extremes[1] >= 0.5 && extremes[0] < kOnTheBoundary * extremes[1]) {
      return {Answer::yes, cone.sizes()};
    }
  }
  return {};
}

}  // namespace ogive::inference
