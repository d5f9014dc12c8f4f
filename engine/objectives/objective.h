// All that a solver knows of a model: a function to minimise, and what its derivatives cost.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "engine/objectives/batches.h"
#include "engine/objectives/coordinates.h"
#include "engine/objectives/curvature.h"
#include "engine/runtime/executor.h"

namespace ogive {

/// The curvature that an evaluation gathers in the same pass as the value and gradient.
enum class Detail : std::uint8_t {
  none,
  diagonal,  ///< Centres and scales the parameters.
  sampled,   ///< The Hessian, or its blocks, from a sample of the rows.
  exact,
  qr,  ///< The exact Hessian's factor, found without squaring its condition number.
};

struct Request {
  // NOLINTNEXTLINE(google-explicit-constructor)
  Request(Detail wanted = Detail::none, bool guard = false) : detail(wanted), guarded(guard) {}

  Detail detail;
  /// Far from the optimum, a likelihood can have a steep slope and almost no curvature, as for a
  /// rare level that is badly predicted. Guarded curvature is raised there, so that a step stays
  /// short.
  bool guarded;
};

struct Point {
  Vector x;
  /// Includes the non-smooth term, which the gradient leaves out.
  double value = 0;
  Vector gradient;
  /// Null if none was asked for, or the value is not finite.
  std::shared_ptr<const Curvature> curvature = nullptr;
};

/// sum_j l1[j] |x[j]|, subject to lower <= x <= upper.
struct NonSmooth {
  Vector l1;
  Vector lower;
  Vector upper;
};

struct Traits {
  Index size = 0;
  /// Rows that `sample` draws from.
  Index rows = 0;
  /// A log-likelihood has a natural scale, so its gap is bounded in absolute terms too.
  bool likelihood = false;
  bool convex = false;
  /// The Hessian is the same everywhere.
  bool quadratic = false;
  /// Some weight has no prior.
  bool has_free_weights = true;
  /// The gap that rounding hides even where the optimum is zero; 0 if that is not known.
  double rounding_floor = 0;
  /// A value below this proves that there is no finite optimum.
  double separated_below = -kInfinity;
};

/// Only the first six members are needed. The others default to differences of the gradient, or
/// to "not available".
class Objective {
 public:
  virtual ~Objective() = default;

  [[nodiscard]] virtual const Traits& traits() const = 0;
  [[nodiscard]] virtual const Executor& executor() const = 0;
  /// Outside the domain, the value is NaN or infinity.
  [[nodiscard]] virtual Point evaluate(Vector x, Request request) const = 0;
  /// Rough nanoseconds on one core for `evaluate`, from the problem's shape alone. Infinite where
  /// that detail is not available.
  [[nodiscard]] virtual double cost(Detail detail) const = 0;
  /// The Hessian's diagonal, or a stand-in that is not negative.
  [[nodiscard]] virtual Vector hessian_diagonal(const Point& point) const = 0;
  /// Reads of the whole data so far.
  [[nodiscard]] virtual double passes() const = 0;

  [[nodiscard]] virtual Vector hessian_times(const Point& point, ConstSpan direction) const;
  /// The Hessian's entries among some parameters, which are listed in rising order; row-major.
  [[nodiscard]] virtual Vector hessian_among(const Point& point,
                                             std::span<const Index> parameters) const;
  /// A prior's share of the Hessian's diagonal.
  [[nodiscard]] virtual double prior_curvature(Index /*parameter*/) const { return 0; }
  [[nodiscard]] virtual double cost_among(std::span<const Index> parameters) const;
  /// The most that `step` moves the score of a row that still has curvature. A quadratic model of
  /// the objective holds only while this is small.
  [[nodiscard]] virtual double reach(const Point& /*point*/, ConstSpan /*step*/) const { return 0; }

  /// A like objective on one row in `every`, whose optimum is near this one's; or null.
  [[nodiscard]] virtual std::unique_ptr<Objective> sample(Index /*every*/) const { return nullptr; }
  [[nodiscard]] virtual std::unique_ptr<Batches> batches() const { return nullptr; }
  [[nodiscard]] virtual std::unique_ptr<Coordinates> coordinates(
      const Point& /*point*/, std::span<const Index> /*parameters*/) const {
    return nullptr;
  }
  [[nodiscard]] virtual const NonSmooth* non_smooth() const { return nullptr; }
  /// Moves a point to the best place along the directions that the data cannot see. Where the
  /// objective is smooth this is a projection, which steps from a `Curvature` have had already.
  virtual void normalise(Span /*x*/) const {}
};

}  // namespace ogive
