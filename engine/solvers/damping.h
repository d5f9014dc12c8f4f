// Marquardt's damping (1963): a model's Hessian is H + strength * D, for a fixed diagonal D.
//
// Saturated rows have a slope but no curvature, so a few parameters run far ahead, and cutting the
// step back holds up all the others. The next model then gets the curvature that this one lacked.
#pragma once

#include <utility>

#include "engine/runtime/buffer.h"

namespace ogive {

class Damping {
 public:
  /// The first diagonal that is offered becomes D.
  void offer(const Vector& diagonal) {
    if (diagonal_.empty()) diagonal_ = diagonal;
  }
  [[nodiscard]] double at(Index parameter) const { return strength_ * diagonal_[parameter]; }
  [[nodiscard]] bool active() const { return strength_ > 0; }
  /// Returns whether there was any.
  bool lift() { return std::exchange(strength_, 0) > 0; }

  /// After a step that promised `decrease`, of which the share `length` could be taken.
  void adapt(ConstSpan step, double decrease, double length) {
    constexpr double kShortLength = 0.2;
    if (length >= kShortLength && !(length == 1 && active())) return;
    double energy = 0;
    for (std::size_t at = 0; at < step.size(); ++at) energy += diagonal_[at] * step[at] * step[at];
    if (length == 1) {
      strength_ = strength_ * energy > decrease / 10 ? strength_ / 10 : 0;
    } else if (energy > 0) {
      strength_ += 2 * decrease / (length * energy);
    }
  }

 private:
  Vector diagonal_;
  double strength_ = 0;
};

}  // namespace ogive
