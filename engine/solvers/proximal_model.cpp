#include "engine/solvers/proximal_model.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/objectives/triangular_factor.h"
#include "engine/runtime/random.h"
#include "kernels/vectors.h"

namespace ogive {
namespace {

// A round that gains less than this share of the total so far ends the search.
constexpr double kFineShare = 1e-4;
constexpr double kRoughShare = 0.05;
// Two rounds that gain less than this share of what counts as rough have met only rounding.
constexpr double kNegligibleShare = 1e-6;
constexpr Index kMostSweeps = 100;
constexpr int kMostHalvings = 12;
// Most models are solved in this many rounds, with one factorization each.
constexpr Index kFreeRounds = 2;

class ModelSolver {
 public:
  ModelSolver(const ProximalModel& model, const VectorAlgebra& algebra)
      : model_(model),
        terms_(model.terms),
        algebra_(algebra),
        size_(std::ssize(model.x)),
        z_(model.x),
        slopes_(model.gradient) {}

  ProximalStep solve(double rough_above) {
    const Index most_rounds = dense() ? 50 + size_ : 50;
    bool solved = false;
    for (Index round = 0; round < most_rounds && !solved; ++round) {
      const double before = decrease_;
      if (dense() || model_.columns) {
        sweep_coordinates(rough_above);
      } else {
        step_all_coordinates();
      }
      const bool rough = decrease_ > rough_above;
      bool exact = step_on_face(rough);
      // A sweep would free again what has just met a wall, so first the face shrinks until it holds
      // its minimum.
      while (dense() && round >= kFreeRounds && !exact && met_wall_) exact = step_on_face(rough);
      const double gain = decrease_ - before;
      solved = exact && (gain <= kFineShare * decrease_ || (dense() && is_optimal()));
      solved |= round > 0 && decrease_ <= kNegligibleShare * rough_above;
      if (gain == 0) break;
      // Rounds that end at a wall gain little, but they are how dependent columns leave the face.
      if (rough && (!dense() || (exact && gain <= kRoughShare * decrease_))) break;
    }
    return {std::move(z_), decrease_, solved};
  }

 private:
  [[nodiscard]] bool dense() const { return !model_.hessian.empty(); }
  [[nodiscard]] const double* row(Index at) const { return &model_.hessian[at * size_]; }
  [[nodiscard]] double best_of(Index at) const {
    return proximal_coordinate(terms_, at, z_[at], slopes_[at], model_.diagonal[at]);
  }
  [[nodiscard]] bool is_free(Index at) const { return is_interior(terms_, at, z_[at]); }
  // The model's change, without its quadratic term, as parameter `at` moves to `value`.
  [[nodiscard]] double linear_change(Index at, double value) const {
    return slopes_[at] * (value - z_[at]) + terms_.l1[at] * (std::abs(value) - std::abs(z_[at]));
  }
  [[nodiscard]] bool is_optimal() const {
    for (Index at = 0; at < size_; ++at) {
      if (!is_free(at) && best_of(at) != z_[at]) return false;
    }
    return true;
  }

  // Sweeps go on while they pay and, where a factorization follows, while they change which
  // parameters are free. A fixed order can be very slow on correlated columns.
  void sweep_coordinates(double rough_above) {
    Coordinates* const columns = dense() ? nullptr : model_.columns.get();
    if (columns != nullptr) columns->clear();
    std::vector<Index> order(size_);
    std::iota(order.begin(), order.end(), 0);
    bool pays = true;
    for (Index sweep = 0; sweep < (dense() ? 3 + size_ / 20 : kMostSweeps) && pays; ++sweep) {
      const double before = decrease_;
      bool changed = false;
      random_.shuffle(order);
      for (const Index at : order) {
        const double slope = slopes_[at] + (columns != nullptr ? columns->slope(at) : 0);
        const double value = proximal_coordinate(terms_, at, z_[at], slope, model_.diagonal[at]);
        const double move = value - z_[at];
        if (move == 0) continue;
        decrease_ -= linear_change(at, value) +
                     (slope - slopes_[at] + model_.diagonal[at] * move / 2) * move;
        if (columns != nullptr) {
          columns->move(at, move);
        } else {
          kernels::add_scaled(move, row(at), slopes_.data(), size_);
        }
        changed |= z_[at] * value <= 0 && terms_.l1[at] > 0;
        z_[at] = value;
      }
      pays = dense()
                 ? changed
                 : decrease_ - before > (decrease_ > rough_above ? 0.01 : kFineShare) * decrease_;
    }
    for (Index at = 0; at < size_ && columns != nullptr; ++at) slopes_[at] += columns->slope(at);
  }

  // Without the Hessian's entries, the coordinates that want to leave zero or a bound move at once.
  void step_all_coordinates() {
    Vector move(size_);
    double linear = 0;
    for (Index at = 0; at < size_; ++at) {
      if (is_free(at)) continue;
      move[at] = best_of(at) - z_[at];
      linear += linear_change(at, best_of(at));
    }
    if (!(linear < 0)) return;
    Vector image = times(move);
    const double share = std::min(1.0, -linear / algebra_.dot(move, image));
    Vector next(size_);
    for (Index at = 0; at < size_; ++at) {
      next[at] = std::clamp(z_[at] + share * move[at], terms_.lower[at], terms_.upper[at]);
      image[at] *= share;
    }
    accept(std::move(next), image);
  }

  [[nodiscard]] Vector times(ConstSpan move) const {
    if (!dense() && !model_.columns) return model_.times(move);
    Vector image(size_);
    if (!dense()) {
      model_.columns->clear();
      for (Index at = 0; at < size_; ++at) {
        if (move[at] != 0) model_.columns->move(at, move[at]);
      }
      for (Index at = 0; at < size_; ++at) image[at] = model_.columns->slope(at);
      return image;
    }
    for (Index at = 0; at < size_; ++at) {
      if (move[at] != 0) kernels::add_scaled(move[at], row(at), image.data(), size_);
    }
    return image;
  }

  // Moves to `next` if that lowers the model. `image` is H times the move.
  bool accept(Vector next, ConstSpan image) {
    double change = 0;
    for (Index at = 0; at < size_; ++at) {
      change += linear_change(at, next[at]) + (next[at] - z_[at]) * image[at] / 2;
    }
    if (!(change < 0)) return false;
    decrease_ -= change;
    z_ = std::move(next);
    algebra_.add(slopes_, {{1, image}});
    return true;
  }

  [[nodiscard]] Descent newton_on(const std::vector<Index>& face, bool rough) const {
    const Index count = std::ssize(face);
    const auto on_face = [&](ConstSpan all) {
      Vector part(count);
      for (Index at = 0; at < count; ++at) part[at] = all[face[at]];
      return part;
    };
    const auto in_all = [&](ConstSpan part) {
      Vector all(size_);
      for (Index at = 0; at < count; ++at) all[face[at]] = part[at];
      return all;
    };
    Vector slopes = on_face(slopes_);
    double scale = 0;
    for (Index at = 0; at < count; ++at) {
      const Index own = face[at];
      slopes[at] += std::copysign(terms_.l1[own], z_[own]);
      if (model_.diagonal[own] > 0)
        scale = std::max(scale, terms_.l1[own] / std::sqrt(model_.diagonal[own]));
    }
    Descent descent;
    if (dense()) {
      const auto entry = [&](Index a, Index b) { return row(face[a])[face[b]]; };
      descent.step = algebra_.sum({{-1, slopes}});
      descent.solved = TriangularFactor::cholesky(count, entry, algebra_.executor())
                           .solve(descent.step, model_.noise + 1e-10 * scale);
    } else {
      const auto scaled = [&](ConstSpan part) {
        Vector result(count);
        for (Index at = 0; at < count; ++at) result[at] = part[at] / model_.diagonal[face[at]];
        return result;
      };
      descent =
          linear_cg(algebra_, [&](ConstSpan part) { return on_face(times(in_all(part))); }, scaled,
                    slopes, {.tolerance = rough ? 0.1 : 0.01, .most_iterations = rough ? 10 : 200});
    }
    descent.step = in_all(descent.step);
    return descent;
  }

  // Where `at` meets zero or a bound when it moves this way.
  [[nodiscard]] double wall(Index at, double move) const {
    const double bound = move > 0 ? terms_.upper[at] : terms_.lower[at];
    if (terms_.l1[at] == 0 || (z_[at] > 0) == (move > 0)) return bound;
    return move > 0 ? std::min(bound, 0.0) : std::max(bound, 0.0);
  }

  // Tries the whole step and then shorter ones, each cut off at the walls; at last the one that
  // just reaches the first wall. Returns whether it found the minimum on this face.
  bool step_on_face(bool rough) {
    std::vector<Index> face;
    for (Index at = 0; at < size_; ++at) {
      if (is_free(at) && model_.diagonal[at] > 0) face.push_back(at);
    }
    if (face.empty()) return true;
    const Descent descent = newton_on(face, rough);
    const Vector& step = descent.step;
    Vector to_wall(size_, kInfinity);
    for (const Index at : face) {
      if (step[at] != 0) to_wall[at] = (wall(at, step[at]) - z_[at]) / step[at];
    }
    const double first_wall = *std::min_element(to_wall.begin(), to_wall.end());
    for (int halvings = 0;; ++halvings) {
      const double length = std::min(
          1.0, std::max(first_wall, halvings < kMostHalvings ? std::pow(0.25, halvings) : 0));
      Vector next = z_;
      for (const Index at : face) {
        next[at] = length >= to_wall[at] ? wall(at, step[at]) : z_[at] + length * step[at];
      }
      const Vector image = times(algebra_.sum({{1, next}, {-1, z_}}));
      const bool accepted = accept(std::move(next), image);
      met_wall_ = accepted && first_wall <= 1;
      if (accepted || length <= first_wall || halvings == kMostHalvings)
        return first_wall > 1 && descent.solved;
    }
  }

  const ProximalModel& model_;
  const NonSmooth& terms_;
  const VectorAlgebra& algebra_;
  Index size_;
  Vector z_;
  /// The gradient of the model's smooth part at `z_`.
  Vector slopes_;
  double decrease_ = 0;
  bool met_wall_ = false;
  Random random_{0};
};

}  // namespace

ProximalStep minimise_model(const ProximalModel& model, const VectorAlgebra& algebra,
                            double rough_above) {
  return ModelSolver(model, algebra).solve(rough_above);
}

double proximal_coordinate(const NonSmooth& terms, Index at, double x, double slope,
                           double curvature) {
  // No row has a say in a parameter without curvature.
  const double target = curvature > 0 ? x - slope / curvature : x;
  const double threshold = terms.l1[at] > 0 ? terms.l1[at] / curvature : 0;
  const double shrunk =
      std::abs(target) > threshold ? target - std::copysign(threshold, target) : 0;
  return std::clamp(shrunk, terms.lower[at], terms.upper[at]);
}

}  // namespace ogive
