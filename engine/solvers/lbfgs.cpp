// Limited-memory BFGS (Liu and Nocedal, 1989), with a preconditioner as its first estimate of the
// Hessian. A good one leaves the recent steps little to correct, so few passes are needed.
#include <algorithm>
#include <deque>

#include "engine/solvers/line_search.h"
#include "engine/solvers/preconditioner.h"
#include "engine/solvers/sample_start.h"

namespace ogive {
namespace {

// Pairs are kept while reading them costs less than this share of a pass, within these limits.
constexpr double kMemoryShare = 0.5;
constexpr double kNanosecondsPerPairElement = 1.5;
constexpr double kLeastPairs = 5;
constexpr double kMostPairs = 50;

// The two-loop recursion, on stored products s_i . y_j so that each loop is two fused passes.
class Memory {
 public:
  explicit Memory(const Run& run)
      : algebra_(run.algebra),
        capacity_(static_cast<std::size_t>(
            std::clamp(kMemoryShare * run.objective.cost(Detail::none) /
                           (kNanosecondsPerPairElement * static_cast<double>(run.point.x.size())),
                       kLeastPairs, kMostPairs))) {}

  [[nodiscard]] bool empty() const { return pairs_.empty(); }
  void clear() { pairs_.clear(); }

  /// A vector that is no longer needed, if there is one.
  Vector* spare() { return &spare_; }

  void remember(Point from, const Point& to) {
    const auto difference = [&](ConstSpan later, Vector& earlier) {
      const std::vector<Scaled> terms = {{1, later}, {-1, earlier}};
      return algebra_.sum(terms, std::move(earlier));
    };
    Pair pair{difference(to.x, from.x), difference(to.gradient, from.gradient)};
    if (pairs_.size() == capacity_) {
      spare_ = std::move(pairs_.front().step);
      pairs_.pop_front();
    }
    pairs_.push_back(std::move(pair));
    Pair& newest = pairs_.back();
    newest.products = algebra_.dots(all(&Pair::step), newest.change);
    std::reverse(newest.products.begin(), newest.products.end());
    if (!(newest.products[0] > 0)) pairs_.pop_back();
  }

  /// The multiple of M^-1 that fits the newest pair.
  [[nodiscard]] double scale(const Curvature& curvature) {
    if (empty()) return 1;
    const Pair& newest = pairs_.back();
    spare_ = algebra_.sum({{1, newest.change}}, std::move(spare_));
    curvature.solve_in_place(spare_);
    return newest.products[0] / algebra_.dot(newest.change, spare_);
  }

  [[nodiscard]] Vector descent(ConstSpan gradient, const Curvature& curvature, double scale,
                               Vector storage) const {
    const Index count = std::ssize(pairs_);
    const auto product = [&](Index step, Index change) {
      return pairs_[change].products[change - step];
    };
    Vector alphas = algebra_.dots(all(&Pair::step), gradient);
    std::vector<Scaled> terms = {{-scale, gradient}};
    for (Index i = count - 1; i >= 0; --i) {
      for (Index j = i + 1; j < count; ++j) alphas[i] -= alphas[j] * product(i, j);
      alphas[i] /= product(i, i);
      terms.push_back({scale * alphas[i], pairs_[i].change});
    }
    Vector direction = algebra_.sum(terms, std::move(storage));
    curvature.solve_in_place(direction);
    Vector betas = algebra_.dots(all(&Pair::change), direction);
    terms.clear();
    for (Index i = 0; i < count; ++i) {
      for (Index j = 0; j < i; ++j) betas[i] += terms[j].factor * product(j, i);
      terms.push_back({-alphas[i] - betas[i] / product(i, i), pairs_[i].step});
    }
    algebra_.add(direction, std::move(terms));
    return direction;
  }

 private:
  struct Pair {
    Vector step;
    Vector change;
    /// `change` times this step, the one before, and so on.
    Vector products = {};
  };

  [[nodiscard]] std::vector<ConstSpan> all(Vector Pair::*member) const {
    std::vector<ConstSpan> vectors;
    for (const Pair& pair : pairs_) vectors.emplace_back(pair.*member);
    return vectors;
  }

  VectorAlgebra algebra_;
  std::size_t capacity_;
  std::deque<Pair> pairs_;
  Vector spare_;
};

// A sample's optimum is dropped if rows outside the sample, such as outliers, make it a poor start.
Preconditioner started(Run& run) {
  const std::optional<SampleStart> sampled =
      run.warm ? std::nullopt : start_from_samples(run.objective, run.point.x);
  if (!sampled) return {run, Detail::exact};
  const Vector given = std::exchange(run.point.x, sampled->x);
  Preconditioner preconditioner(run, Detail::exact, true);
  if (run.point.value < 1.5 * sampled->value ||
      run.point.value < run.objective.evaluate(given, Detail::none).value) {
    return preconditioner;
  }
  run.point = {given, 0, {}};
  return {run, Detail::exact};
}

}  // namespace

void run_lbfgs(Run& run) {
  Preconditioner preconditioner = started(run);
  Memory memory(run);
  for (Vector step;;) {
    const Curvature& curvature = preconditioner.curvature();
    const double scale = preconditioner.detail() == Detail::diagonal ? memory.scale(curvature) : 1;
    step = memory.descent(run.point.gradient, curvature, scale, std::move(step));
    const Estimate estimate = preconditioner.estimate(step, true);
    if (run.done(estimate)) return;
    double length = 1;
    // No step can gain more than the whole of a likelihood.
    if (run.objective.traits().likelihood && estimate.gap > std::abs(run.point.value))
      length = std::abs(run.point.value) / estimate.gap;
    std::optional<Point> next = line_search(run.objective, run.point, step,
                                            {.length = length,
                                             .curvature = preconditioner.next_detail(estimate.gap),
                                             .spare = memory.spare()});
    if (!next) {
      if (memory.empty()) return run.give_up();
      memory.clear();
      continue;
    }
    Point last = preconditioner.advance(std::move(*next));
    // A whole new Hessian knows better than steps from elsewhere.
    if (preconditioner.renewed() && preconditioner.curvature().trust.contraction < 1) {
      memory.clear();
    } else {
      memory.remember(std::move(last), run.point);
    }
  }
}

}  // namespace ogive
