// Small random regressions, and their objective and optimum worked out plainly in long double.
#pragma once

#include <ogive/fit.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "engine/runtime/random.h"

namespace ogive::testing {

using Precise = std::vector<long double>;

inline double normal(Random& random) {
  const double radius = std::sqrt(-2 * std::log(1 - random.uniform()));
  return radius * std::cos(2 * std::numbers::pi * random.uniform());
}

/// Holds its features both dense and sparse. With no classes, it has `outputs` measured targets.
struct Regression {
  Index rows = 0;
  Index columns = 0;
  Index classes = 0;
  Index outputs = 1;
  std::vector<double> x = {};
  std::vector<double> y = {};
  std::vector<double> values = {};
  std::vector<std::int32_t> indices = {};
  std::vector<Index> starts = {};

  [[nodiscard]] MatrixView dense() const { return MatrixView::row_major(x.data(), rows, columns); }
  [[nodiscard]] MatrixView sparse() {
    values.clear();
    indices.clear();
    starts = {0};
    for (Index at = 0; at < rows * columns; ++at) {
      if (x[at] != 0) {
        values.push_back(x[at]);
        indices.push_back(static_cast<std::int32_t>(at % columns));
      }
      if (at % columns == columns - 1) starts.push_back(std::ssize(values));
    }
    return MatrixView::sparse(values.data(), indices.data(), starts.data(), rows, columns);
  }
  [[nodiscard]] MatrixView targets() const {
    return MatrixView::row_major(y.data(), rows, classes > 0 ? 1 : outputs);
  }
};

/// Correlated columns of unlike scales, `density` of them not zero, and labels drawn from a model.
inline Regression random_regression(Index seed, Index rows, Index columns, Index classes,
                                    Index targets = 1, double density = 0.7) {
  Regression data{rows, columns, classes, classes > 2 ? classes : targets};
  Random random(seed);
  std::vector<double> weights(data.outputs * columns);
  for (double& weight : weights) weight = normal(random) / std::sqrt(columns * density);
  for (Index row = 0; row < rows; ++row) {
    std::vector<double> scores(data.outputs);
    const double shared = normal(random);
    for (Index column = 0; column < columns; ++column) {
      const double value = random.uniform() < density ? 0.6 * shared + normal(random) : 0;
      data.x.push_back(value * std::pow(4, column % 3 - 1));
      for (Index k = 0; k < data.outputs; ++k) scores[k] += value * weights[k * columns + column];
    }
    if (classes == 2) scores.insert(scores.begin(), 0);
    // The largest of the scores plus Gumbel noise is a draw from their softmax.
    for (double& score : scores)
      score += classes > 0 ? -std::log(-std::log(random.uniform())) : 1 + normal(random);
    if (classes > 0) {
      data.y.push_back(
          static_cast<double>(std::max_element(scores.begin(), scores.end()) - scores.begin()));
    } else {
      data.y.insert(data.y.end(), scores.begin(), scores.end());
    }
  }
  return data;
}

/// The objective in the data's units. Parameters go output by output, each ending in its intercept.
struct Reference {
  const Regression& data;
  double l1 = 0;
  double l2 = 0;
  double lower = -HUGE_VAL;
  std::vector<double> row_weights = {};

  [[nodiscard]] Index width() const { return data.columns + 1; }

  /// Also gives the smooth part's gradient and Hessian, where there is room for them.
  long double value(const Precise& at, Precise* gradient = nullptr,
                    Precise* hessian = nullptr) const {
    const Index size = std::ssize(at);
    long double total = 0;
    for (Index row = 0; row < data.rows; ++row) {
      Precise z(&data.x[row * data.columns], &data.x[row * data.columns] + data.columns);
      z.push_back(1);
      Precise scores(data.outputs);
      for (Index a = 0; a < size; ++a) scores[a / width()] += at[a] * z[a % width()];
      const long double weight = row_weights.empty() ? 1 : row_weights[row];
      Precise fitted = scores;
      Precise slopes(data.outputs);
      total += weight * row_loss(row, scores, fitted, slopes);
      for (Index a = 0; a < size && gradient != nullptr; ++a) {
        const Index k = a / width();
        (*gradient)[a] += weight * slopes[k] * z[a % width()];
        for (Index l = 0; l < data.outputs && hessian != nullptr; ++l) {
          const long double same = k == l ? 1 : 0;
          const long double bend =
              weight * z[a % width()] * (data.classes > 0 ? fitted[k] * (same - fitted[l]) : same);
          for (Index b = 0; b < width(); ++b) (*hessian)[a * size + l * width() + b] += bend * z[b];
        }
      }
    }
    for (Index a = 0; a < size; ++a) {
      if (a % width() == data.columns) continue;
      total += l1 * std::abs(at[a]) + l2 * at[a] * at[a] / 2;
      if (gradient != nullptr) (*gradient)[a] += l2 * at[a];
      if (hessian != nullptr) (*hessian)[a * size + a] += l2;
    }
    return total;
  }

  [[nodiscard]] double value(const Coefficients& coefficients) const {
    Precise at;
    for (Index k = 0; k < data.outputs; ++k) {
      const auto first = coefficients.weights.begin() + k * data.columns;
      at.insert(at.end(), first, first + data.columns);
      at.push_back(coefficients.intercepts[k]);
    }
    return static_cast<double>(value(at));
  }

  /// By damped Newton steps, each found by elimination or, with an L1 term or a bound, by sweeps.
  [[nodiscard]] double optimum() const {
    const Index size = data.outputs * width();
    Precise at(size);
    for (int iteration = 0; iteration < 300; ++iteration) {
      Precise gradient(size);
      Precise hessian(size * size);
      const long double before = value(at, &gradient, &hessian);
      const Precise step = l1 > 0 || lower > -HUGE_VAL ? swept(at, gradient, hessian)
                                                       : eliminated(gradient, hessian);
      bool moved = false;
      for (int halvings = 0; halvings < 80 && !moved; ++halvings) {
        Precise next = at;
        for (Index a = 0; a < size; ++a) next[a] += std::ldexp(step[a], -halvings);
        moved = value(next) < before * (1 - 1e-16L);
        if (moved) at = next;
      }
      if (!moved) break;
    }
    return static_cast<double>(value(at));
  }

 private:
  long double row_loss(Index row, const Precise& scores, Precise& fitted, Precise& slopes) const {
    long double loss = 0;
    if (data.classes == 0) {
      for (Index k = 0; k < data.outputs; ++k) {
        slopes[k] = scores[k] - data.y[row * data.outputs + k];
        loss += slopes[k] * slopes[k] / 2;
      }
      return loss;
    }
    const Index first = data.classes - data.outputs;
    const long double top =
        std::max(*std::max_element(scores.begin(), scores.end()), first == 1 ? 0 : -HUGE_VALL);
    long double sum = first == 1 ? std::exp(-top) : 0;
    for (const long double score : scores) sum += std::exp(score - top);
    loss = top + std::log(sum);
    for (Index k = 0; k < data.outputs; ++k) {
      const long double target = data.y[row] == static_cast<double>(first + k) ? 1 : 0;
      fitted[k] = std::exp(scores[k] - top) / sum;
      slopes[k] = fitted[k] - target;
      loss -= target * scores[k];
    }
    return loss;
  }

  static Precise eliminated(Precise right, Precise matrix) {
    const Index size = std::ssize(right);
    for (Index a = 0; a < size; ++a)
      matrix[a * size + a] = matrix[a * size + a] * (1 + 1e-17L) + 1e-300L;
    for (Index pivot = 0; pivot < size; ++pivot) {
      for (Index line = 0; line < size; ++line) {
        const long double factor =
            line == pivot ? 0 : matrix[line * size + pivot] / matrix[pivot * size + pivot];
        for (Index b = pivot; b < size; ++b)
          matrix[line * size + b] -= factor * matrix[pivot * size + b];
        right[line] -= factor * right[pivot];
      }
    }
    for (Index a = 0; a < size; ++a) right[a] /= -matrix[a * size + a];
    return right;
  }

  [[nodiscard]] Precise swept(const Precise& at, Precise slopes, const Precise& hessian) const {
    const Index size = std::ssize(at);
    Precise step(size);
    for (Index turn = 0; turn < 200 * size; ++turn) {
      const Index a = turn % size;
      const long double bend = hessian[a * size + a];
      long double target = at[a] + step[a] - slopes[a] / bend;
      if (a % width() < data.columns) {
        target = std::max<long double>(
            std::copysign(std::max(std::abs(target) - l1 / bend, 0.0L), target), lower);
      }
      const long double move = target - at[a] - step[a];
      step[a] += move;
      for (Index b = 0; b < size; ++b) slopes[b] += move * hessian[a * size + b];
    }
    return step;
  }
};

struct AnyFit {
  Coefficients coefficients;
  Summary summary;
};

inline AnyFit fit_any(const Regression& data, const MatrixView& x, const FitOptions& options,
                      const SolverOptions& solver = {}) {
  if (data.classes > 0) {
    const auto fit = fit_logistic(x, data.targets(), options, solver);
    return {fit.model.coefficients(), fit.summary};
  }
  const auto fit = fit_linear(x, data.targets(), options, solver);
  return {fit.model.coefficients(), fit.summary};
}

}  // namespace ogive::testing
