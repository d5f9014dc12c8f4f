// Proximal Newton (Lee, Sun and Saunders, "Proximal Newton-type methods for minimizing composite
// functions", 2014) on working sets: the parameters that are off zero and their bounds, and those
// of the rest that most want to move. The Hessian among them is gathered in one pass where that is
// affordable, and otherwise reached through its columns, or by passes.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/objectives/triangular_factor.h"
#include "engine/solvers/damping.h"
#include "engine/solvers/line_search.h"
#include "engine/solvers/minimize.h"
#include "engine/solvers/proximal_model.h"
#include "engine/solvers/run.h"

namespace ogive {
namespace {

// The entries of a Hessian are worth the passes that conjugate gradients would take in their place.
constexpr double kDensePasses = 60;
constexpr Index kMostDenseParameters = 2500;
// A working set at most doubles, but may always take in this many.
constexpr std::size_t kLeastNewcomers = 40;
// The diagonal only ranks and scales, so it may be this many times staler than the Hessian.
constexpr double kRoughDiagonal = 3;

// Where a Hessian bends the wrong way, raises its diagonal until that dominates each row.
void make_positive(Span hessian, Span diagonal, const Executor& executor) {
  const Index size = std::ssize(diagonal);
  if (!TriangularFactor::cholesky(
           size, [&](Index a, Index b) { return hessian[a * size + b]; }, executor)
           .indefinite())
    return;
  const Vector own(diagonal.begin(), diagonal.end());
  for (Index a = 0; a < size; ++a) {
    for (Index b = 0; b < size; ++b) {
      if (b != a)
        diagonal[a] += std::abs(hessian[a * size + b]) *
                       (own[a] > 0 && own[b] > 0 ? std::sqrt(own[a] / own[b]) : 1);
    }
    hessian[a * size + a] = diagonal[a];
  }
}

struct WorkingSet {
  std::vector<Index> members;
  /// What the parameters that were left out would gain, each alone.
  double left_out = 0;
};

class ProximalNewton {
 public:
  explicit ProximalNewton(Run& run)
      : run_(run),
        objective_(run.objective),
        recall_(run.recall != nullptr ? *run.recall : own_recall_) {
    const std::size_t size = run.point.x.size();
    if (objective_.non_smooth() == nullptr) {
      free_terms_ = {Vector(size), Vector(size, -kInfinity), Vector(size, kInfinity)};
    }
  }

  void solve() {
    Vector& x = run_.point.x;
    for (std::size_t at = 0; at < x.size(); ++at)
      x[at] = std::clamp(x[at], terms().lower[at], terms().upper[at]);
    run_.start(Detail::none);
    while (true) {
      const WorkingSet set = choose();
      const double target = run_.monitor.target(run_.point.value);
      const ProximalStep found = minimise_model(model_on(set.members), run_.algebra, 10 * target);
      if (found.decrease <= target && damping_.lift()) continue;
      if (found.decrease <= target && is_outdated(found.decrease)) {
        recall_.hessian.clear();
        continue;
      }
      Vector end = run_.point.x;
      for (std::size_t at = 0; at < set.members.size(); ++at) end[set.members[at]] = found.z[at];
      const Vector step = run_.algebra.sum({{1, end}, {-1, run_.point.x}});
      Estimate estimate{found.decrease + set.left_out, step};
      if (found.solved && set.left_out == 0 && !damping_.active() && objective_.traits().convex) {
        estimate.trust = exact_ ? Curvature::Trust{.slack = 1} : Curvature::Trust{.slack = 3};
      }
      if (run_.done(estimate)) return;
      // A stale Hessian is renewed once the iterations that it costs would have paid for that.
      if (estimate.gap > 0.02 * std::exchange(last_gap_, estimate.gap)) ++recall_.slow_steps;
      if (!search(end, step, found.decrease)) return run_.give_up(estimate);
    }
  }

 private:
  [[nodiscard]] const NonSmooth& terms() const {
    return objective_.non_smooth() != nullptr ? *objective_.non_smooth() : free_terms_;
  }
  [[nodiscard]] bool is_far(double fall) const {
    return !objective_.traits().quadratic && fall > kMoved * std::abs(run_.point.value);
  }

  [[nodiscard]] Vector with_prior(Vector diagonal, double sign) const {
    for (Index at = 0; at < std::ssize(diagonal); ++at)
      diagonal[at] += sign * objective_.prior_curvature(at);
    return diagonal;
  }

  // An earlier point's Hessian may end a fit only if it still converges fast and no row that
  // dominated it has lost its curvature.
  [[nodiscard]] bool is_outdated(double gap) const {
    constexpr double kMostOverstatement = 3;
    if (exact_ || !reused_) return false;
    if (gap > 0.1 * last_gap_) return true;
    Vector earlier(run_.point.x.size());
    for (std::size_t at = 0; at < recall_.gathered.size(); ++at) {
      earlier[recall_.gathered[at]] = recall_.hessian[at * (recall_.gathered.size() + 1)];
    }
    return overstatement(earlier, objective_.hessian_diagonal(run_.point)) > kMostOverstatement;
  }

  WorkingSet choose() {
    const Point& point = run_.point;
    if (recall_.diagonal.empty() || is_far(recall_.fall_since_diagonal / kRoughDiagonal)) {
      diagonal_ = objective_.hessian_diagonal(point);
      if (!std::isfinite(largest_magnitude(diagonal_))) throw InvalidStart();
      recall_.diagonal = with_prior(diagonal_, -1);
      recall_.fall_since_diagonal = 0;
    }
    if (diagonal_.empty()) diagonal_ = with_prior(recall_.diagonal, 1);
    damping_.offer(diagonal_);
    WorkingSet set;
    std::vector<std::pair<double, Index>> waiting;
    for (Index at = 0; at < std::ssize(point.x); ++at) {
      const double x = point.x[at];
      const double move =
          proximal_coordinate(terms(), at, x, point.gradient[at], diagonal_[at]) - x;
      if (is_interior(terms(), at, x)) {
        set.members.push_back(at);
      } else if (move != 0) {
        waiting.emplace_back(diagonal_[at] * move * move / 2, at);
      }
    }
    const std::size_t taken =
        std::min(waiting.size(), std::max(kLeastNewcomers, set.members.size()));
    std::nth_element(waiting.begin(), waiting.begin() + static_cast<Index>(taken), waiting.end(),
                     std::greater{});
    for (std::size_t at = 0; at < waiting.size(); ++at) {
      if (at < taken) {
        set.members.push_back(waiting[at].second);
      } else {
        set.left_out += waiting[at].first;
      }
    }
    std::sort(set.members.begin(), set.members.end());
    return set;
  }

  // Gathers the Hessian unless the one at hand will do; returns whether there is one.
  bool gather_hessian(const std::vector<Index>& members) {
    const double pass = objective_.cost(Detail::none);
    const double gathering = objective_.cost_among(members);
    const double solving = std::pow(members.size(), 3) / 10;
    const bool covered =
        !recall_.hessian.empty() && std::includes(recall_.gathered.begin(), recall_.gathered.end(),
                                                  members.begin(), members.end());
    exact_ = objective_.traits().quadratic;
    if (covered && (exact_ || !(is_far(recall_.fall_since_hessian) ||
                                recall_.slow_steps * (pass + solving) > gathering / 2)))
      return reused_ = true;

    exact_ =
        std::ssize(members) <= kMostDenseParameters &&
        gathering + solving < 2e6 + (kDensePasses + objective_.passes() - first_passes_) * pass;
    if (!exact_) return false;
    recall_.gathered = members;
    if (std::ssize(run_.point.x) <= kMostDenseParameters) {
      std::vector<Index> all(run_.point.x.size());
      std::iota(all.begin(), all.end(), 0);
      if (objective_.cost_among(all) < 3 * gathering) recall_.gathered = std::move(all);
    }
    recall_.hessian = objective_.hessian_among(run_.point, recall_.gathered);
    for (std::size_t at = 0; at < recall_.gathered.size(); ++at)
      recall_.hessian[at * (recall_.gathered.size() + 1)] -=
          objective_.prior_curvature(recall_.gathered[at]);
    recall_.fall_since_hessian = 0;
    recall_.slow_steps = 0;
    return true;
  }

  ProximalModel model_on(const std::vector<Index>& members) {
    reused_ = false;
    const auto among = [&members](ConstSpan all) {
      Vector part(members.size());
      for (std::size_t at = 0; at < members.size(); ++at) part[at] = all[members[at]];
      return part;
    };
    ProximalModel model{among(run_.point.x),
                        among(run_.point.gradient),
                        {among(terms().l1), among(terms().lower), among(terms().upper)},
                        among(diagonal_),
                        1e-12 * std::sqrt(std::abs(run_.point.value))};
    if (!members.empty() && gather_hessian(members)) {
      std::vector<std::size_t> places;
      for (const Index member : members) {
        places.push_back(
            std::lower_bound(recall_.gathered.begin(), recall_.gathered.end(), member) -
            recall_.gathered.begin());
      }
      block_.clear();
      for (std::size_t a = 0; a < places.size(); ++a) {
        for (const std::size_t b : places)
          block_.push_back(recall_.hessian[places[a] * recall_.gathered.size() + b]);
        const double added = objective_.prior_curvature(members[a]) + damping_.at(members[a]);
        model.diagonal[a] = std::abs(block_[a * places.size() + a] += added);
      }
      if (!objective_.traits().convex) make_positive(block_, model.diagonal, objective_.executor());
      model.hessian = block_;
      return model;
    }
    const auto in_all = [this, &members](ConstSpan part) {
      Vector all(run_.point.x.size());
      for (std::size_t at = 0; at < members.size(); ++at) all[members[at]] = part[at];
      return all;
    };
    model.columns = objective_.coordinates(run_.point, members);
    for (Index at = 0; at < std::ssize(members) && model.columns; ++at)
      model.diagonal[at] = model.columns->diagonal(at);
    model.times = [=, this](ConstSpan part) {
      return among(objective_.hessian_times(run_.point, in_all(part)));
    };

    return model;
  }

  // Backtracks from `end`, which has the exact zeros.
  bool search(Vector end, ConstSpan step, double decrease) {
    const double noise = value_noise(objective_, run_.point.value);
    for (double length = 1; length > 1e-280 && decrease > 0; length *= length > 0.01 ? 0.3 : 0.01) {
      if (length < 1) end = run_.algebra.sum({{1, run_.point.x}, {length, step}});
      objective_.normalise(end);
      if (end == run_.point.x) break;
      Point next = objective_.evaluate(end, Detail::none);
      if (next.value <= run_.point.value - 1e-4 * length * decrease + (length == 1 ? noise : 0)) {
        recall_.fall_since_diagonal += run_.point.value - next.value;
        recall_.fall_since_hessian += run_.point.value - next.value;
        run_.point = std::move(next);
        damping_.adapt(step, decrease, length);
        return true;
      }
      ++recall_.slow_steps;
    }
    return false;
  }

  Run& run_;
  const Objective& objective_;
  Recall own_recall_;
  Recall& recall_;
  double first_passes_ = objective_.passes();
  NonSmooth free_terms_;
  Vector diagonal_;
  Vector block_;
  Damping damping_;
  double last_gap_ = kInfinity;
  /// Whether the model at hand has the Hessian of this very point.
  bool exact_ = false;
  bool reused_ = false;
};

}  // namespace

void run_coordinate(Run& run) { ProximalNewton(run).solve(); }

}  // namespace ogive
