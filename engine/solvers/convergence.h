// Decides whether a point is within the target gap of the optimum.
//
// A solver's own estimate, g' M^-1 g / 2, is believed only if M is near the Hessian and the step
// stays where a quadratic model holds: an outlier or a separating direction can make the Hessian
// itself overstate the curvature ahead. Otherwise it takes the prior's bound, or Newton steps made
// aside, to show that the gap is small.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "engine/objectives/objective.h"

namespace ogive {

struct Estimate {
  double gap = kInfinity;
  /// The step that would close the gap. Needed where `trust.slack` is finite.
  ConstSpan step = {};
  Curvature::Trust trust = {};
  /// See `Curvature::gap_bound`.
  double bound = kInfinity;
  /// Whether curvature from an earlier point still holds. It may cost a pass, so it is asked only
  /// when the estimate would end the fit.
  std::function<bool()> holds = {};
};

struct Verdict {
  enum class Kind : std::uint8_t { open, within_target, unbounded };
  Kind kind = Kind::open;
  double gap = kInfinity;
  /// Whether the estimate's step is to be taken first, and `gap` is what that leaves.
  bool after_step = false;
};

class Convergence {
 public:
  Convergence(const Objective& objective, std::optional<double> tolerance)
      : objective_(objective), tolerance_(tolerance) {}

  /// Call once for each iteration, before anything below.
  void observe(const Point& point, const Estimate& estimate);

  [[nodiscard]] double target(double value) const;
  /// Whether the estimate's step would leave nothing but rounding.
  [[nodiscard]] bool at_full_precision(const Point& point, const Estimate& estimate) const;
  /// With `last`, the solver cannot go on, so any check is worth its cost.
  Verdict judge(const Point& point, const Estimate& estimate, bool last);
  [[nodiscard]] bool may_be_unbounded() const {
    return objective_.traits().has_free_weights && !objective_.traits().quadratic;
  }

 private:
  [[nodiscard]] double relative_target(double value) const;
  [[nodiscard]] double contraction(const Point& point, const Estimate& estimate) const;
  [[nodiscard]] std::optional<Verdict> judge_trusted(const Point& point,
                                                     const Estimate& estimate) const;
  [[nodiscard]] bool has_collapsed(const Curvature& hessian) const;
  Verdict look_ahead(const Point& from);

  const Objective& objective_;
  std::optional<double> tolerance_;
  double floor_ = -1;
  double gap_ = kInfinity;
  double previous_gap_ = kInfinity;

  /// A look ahead has shown that no value above this is within the target.
  double hopeless_above_ = kInfinity;
  /// An estimate has proved unbelievable, so later ones need a look ahead too.
  bool misled_ = false;
  bool has_been_within_ = false;
};

}  // namespace ogive
