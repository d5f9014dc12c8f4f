// Seeded data for the tests, in each form that the library reads.
#pragma once

#include <gmock/gmock.h>
#include <ogive/bayes.h>

#include <cmath>
#include <functional>
#include <numbers>

#include "engine/data/owned_matrix.h"
#include "engine/runtime/random.h"

namespace ogive::samples {

inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

inline double gaussian(Random& random) {
  const double radius = std::sqrt(-2 * std::log1p(-random.uniform()));
  return radius * std::cos(2 * std::numbers::pi * random.uniform());
}

struct Rows {
  Index columns = 1;
  Vector x = {};
  Vector y = {};

  [[nodiscard]] Index count() const { return std::ssize(x) / columns; }
  [[nodiscard]] MatrixView view() const {
    return MatrixView::row_major(x.data(), count(), columns);
  }
  [[nodiscard]] Rows part(Index first, Index end) const {
    return {columns,
            {x.begin() + first * columns, x.begin() + end * columns},
            {y.begin() + first, y.begin() + end}};
  }
  [[nodiscard]] BayesModel fit(const BayesOptions& options, const MatrixView& weights = {}) const {
    return fit_bayes(view(), y, options, weights).model;
  }

  [[nodiscard]] OwnedMatrix sparse() const {
    OwnedMatrix result{.rows = count(), .columns = columns, .starts = {0}};
    for (Index at = 0; at < std::ssize(x); ++at) {
      if (x[at] != 0) result.values.push_back(x[at]);
      if (x[at] != 0) result.indices.push_back(static_cast<std::int32_t>(at % columns));
      if ((at + 1) % columns == 0) result.starts.push_back(std::ssize(result.values));
    }
    return result;
  }
};

/// `draw(random, class, column, previous value in the row)` makes each value.
inline Rows draw_rows(Index rows, Index columns, Index classes,
                      const std::function<double(Random&, double, Index, double)>& draw,
                      Index seed = 1) {
  Random random(seed);
  Rows result{columns};
  for (Index row = 0; row < rows; ++row) {
    result.y.push_back(static_cast<double>(random.below(classes)));
    for (Index column = 0; column < columns; ++column) {
      result.x.push_back(draw(random, result.y.back(), column, column == 0 ? 0 : result.x.back()));
    }
  }
  return result;
}

/// Correlated columns whose means and variances differ by class. Each is exact in float32.
inline Rows correlated_rows(Index rows, Index columns, Index classes, Index seed = 1) {
  return draw_rows(
      rows, columns, classes,
      [](Random& random, double k, Index column, double previous) {
        const double value =
            0.5 * previous + (column % 2 == 0 ? 0.4 : -0.3) * k + (1 + 0.2 * k) * gaussian(random);
        return std::round(value * 1024) / 1024;
      },
      seed);
}

inline const std::vector kEveryDistribution = {
    Distribution::gaussian,    Distribution::bernoulli, Distribution::multinomial,
    Distribution::categorical, Distribution::poisson,   Distribution::multinomial,
    Distribution::exponential, Distribution::gaussian,  Distribution::uniform};

/// A column for each of `kEveryDistribution`.
inline Rows mixed_rows(Index rows, Index classes, Index seed = 1) {
  return draw_rows(
      rows, 9, classes,
      [](Random& random, double k, Index column, double /*previous*/) {
        const auto whole =
            static_cast<double>(random.below(3 + static_cast<Index>(k) * (column % 2 + 1)));
        switch (kEveryDistribution[column]) {
          case Distribution::gaussian:
            return std::round(64 * (k / 2 + gaussian(random))) / 64;
          case Distribution::bernoulli:
            return random.uniform() < 0.3 + 0.1 * k ? 1.0 : 0.0;
          case Distribution::exponential:
            return whole / 4;
          default:
            return whole;
        }
      },
      seed);
}

inline Rows with_gaps(Rows rows, double share) {
  Random random(7);
  for (double& value : rows.x) value = random.uniform() < share ? kNan : value;
  return rows;
}

inline Vector probabilities(const BayesModel& model, const MatrixView& x,
                            BayesSurprises* surprises = nullptr) {
  Vector out(x.rows * model.class_count());
  const BayesSurprises met = model.write_probabilities(x, {out.data(), model.class_count(), 1});
  if (surprises != nullptr) *surprises = met;
  return out;
}

inline Vector probabilities(const BayesModel& model, const Vector& x,
                            BayesSurprises* surprises = nullptr) {
  return probabilities(model, Rows{model.columns(), x}.view(), surprises);
}

inline auto near(const Vector& expected, double tolerance = 1e-11) {
  return testing::Pointwise(testing::DoubleNear(tolerance), expected);
}

inline const BayesOptions kQuadratic{.family = BayesFamily::gaussian};
inline const BayesOptions kLinear{.family = BayesFamily::gaussian, .shared = true};
inline const BayesOptions kDiagonal{.family = BayesFamily::gaussian,
                                    .covariance = Covariance::diagonal};
inline const BayesOptions kSharedDiagonal{
    .family = BayesFamily::gaussian, .covariance = Covariance::diagonal, .shared = true};
inline const BayesOptions kMixed{.distributions = kEveryDistribution};
inline const BayesOptions kJoint{.family = BayesFamily::joint};

}  // namespace ogive::samples
