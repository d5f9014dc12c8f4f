// Proximal Newton (Lee, Sun and Saunders, "Proximal Newton-type methods for minimizing composite
// functions", 2014) on working sets: the parameters that are off zero and their bounds, and those
// of the rest that most want to move. The Hessian among them is gathered in one pass where that is
// affordable, and otherwise applied by passes.
#include <algorithm>
#include <cmath>
#include <numeric>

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
// See `Preconditioner`.
constexpr double kMoved = 0.02;

struct WorkingSet {
  std::vector<Index> members;
  /// What the parameters that were left out would gain, each alone.
  double left_out = 0;
};

class ProximalNewton {
 public:
  explicit ProximalNewton(Run& run) : run_(run), objective_(run.objective) {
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
      Vector end = run_.point.x;
      for (std::size_t at = 0; at < set.members.size(); ++at) end[set.members[at]] = found.z[at];
      const Vector step = run_.algebra.sum({{1, end}, {-1, run_.point.x}});
      Estimate estimate{found.decrease + set.left_out, step};
      if (found.solved && set.left_out == 0) {
        estimate.trust = exact_ ? Curvature::Trust{.slack = 1} : Curvature::Trust{.slack = 3};
      }
      if (run_.done(estimate)) return;
      slow_ = estimate.gap > 0.05 * std::exchange(last_gap_, estimate.gap);
      if (!search(end, step, found.decrease)) return run_.give_up(estimate);
    }
  }

 private:
  [[nodiscard]] const NonSmooth& terms() const {
    return objective_.non_smooth() != nullptr ? *objective_.non_smooth() : free_terms_;
  }
  [[nodiscard]] bool moved_since(double value) const {
    return !objective_.traits().quadratic &&
           value - run_.point.value > kMoved * std::abs(run_.point.value);
  }

  WorkingSet choose() {
    const Point& point = run_.point;
    if (diagonal_.empty() || moved_since(value_at_diagonal_)) {
      diagonal_ = objective_.hessian_diagonal(point);
      if (!std::isfinite(largest_magnitude(diagonal_))) throw InvalidStart();
      value_at_diagonal_ = point.value;
    }
    WorkingSet set;
    std::vector<std::pair<double, Index>> waiting;
    for (Index at = 0; at < std::ssize(point.x); ++at) {
      const double x = point.x[at];
      const double move =
          proximal_coordinate(terms(), at, x, point.gradient[at], diagonal_[at]) - x;
      if ((x != 0 || terms().l1[at] == 0) && x > terms().lower[at] && x < terms().upper[at]) {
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
    const bool covered = !hessian_.empty() && std::includes(gathered_.begin(), gathered_.end(),
                                                            members.begin(), members.end());
    exact_ = objective_.traits().quadratic;
    if (covered && (exact_ || !(slow_ || moved_since(value_at_hessian_)))) return true;
    const double pass = objective_.cost(Detail::none);
    exact_ = std::ssize(members) <= kMostDenseParameters &&
             objective_.cost_among(members) < 2e6 + kDensePasses * pass;
    if (!exact_) return false;
    gathered_ = members;
    if (std::ssize(run_.point.x) <= kMostDenseParameters) {
      std::vector<Index> all(run_.point.x.size());
      std::iota(all.begin(), all.end(), 0);
      if (objective_.cost_among(all) < 3 * objective_.cost_among(members))
        gathered_ = std::move(all);
    }
    hessian_ = objective_.hessian_among(run_.point, gathered_);
    value_at_hessian_ = run_.point.value;
    return true;
  }

  ProximalModel model_on(const std::vector<Index>& members) {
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
        places.push_back(std::lower_bound(gathered_.begin(), gathered_.end(), member) -
                         gathered_.begin());
      }
      block_.clear();
      for (std::size_t a = 0; a < places.size(); ++a) {
        for (const std::size_t b : places)
          block_.push_back(hessian_[places[a] * gathered_.size() + b]);
        model.diagonal[a] = std::abs(block_[a * places.size() + a]);
      }
      model.hessian = block_;
      return model;
    }
    const auto in_all = [this, &members](ConstSpan part) {
      Vector all(run_.point.x.size());
      for (std::size_t at = 0; at < members.size(); ++at) all[members[at]] = part[at];
      return all;
    };
    if (!scaling_ || moved_since(value_at_scaling_)) {
      scaling_ = objective_.evaluate(run_.point.x, Detail::diagonal).curvature;
      value_at_scaling_ = run_.point.value;
    }
    model.times = [=, this](ConstSpan part) {
      return among(objective_.hessian_times(run_.point, in_all(part)));
    };
    model.precondition = [=, this](ConstSpan part) { return among(scaling_->solve(in_all(part))); };
    return model;
  }

  // Backtracks from `end`, which has the exact zeros.
  bool search(Vector end, ConstSpan step, double decrease) {
    const double noise = value_noise(objective_, run_.point.value);
    for (double length = 1; length > 1e-30 && decrease > 0; length *= length > 0.01 ? 0.3 : 0.01) {
      if (length < 1) end = run_.algebra.sum({{1, run_.point.x}, {length, step}});
      objective_.normalise(end);
      if (end == run_.point.x) break;
      Point next = objective_.evaluate(end, Detail::none);
      if (next.value <= run_.point.value - 1e-4 * length * decrease + (length == 1 ? noise : 0)) {
        run_.point = std::move(next);
        return true;
      }
      slow_ = true;
    }
    return false;
  }

  Run& run_;
  const Objective& objective_;
  NonSmooth free_terms_;
  Vector diagonal_;
  std::vector<Index> gathered_;
  Vector hessian_;
  Vector block_;
  std::shared_ptr<const Curvature> scaling_;
  double value_at_diagonal_ = 0;
  double value_at_hessian_ = 0;
  double value_at_scaling_ = 0;
  double last_gap_ = kInfinity;
  /// Whether the model at hand has the Hessian of this very point.
  bool exact_ = false;
  bool slow_ = false;
};

}  // namespace

void run_coordinate(Run& run) { ProximalNewton(run).solve(); }

}  // namespace ogive
