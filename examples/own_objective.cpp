// Why logistic regression minimises log loss, and not the squared error of its probabilities.
//
// The model is p = sigmoid(w x). Log loss is convex in w, so every start ends at one optimum.
// Squared error is not: a row's loss levels off at 1, so a fit can give up on a row altogether.
#include <ogive/maximize.h>

#include <array>
#include <cmath>
#include <cstdio>

namespace {

struct Row {
  double x;
  double y;
};

// Ten rows for which a positive w is right, and one far out for which it is wrong.
constexpr std::array<Row, 11> kRows = {
    {{1, 1}, {1, 1}, {1, 1}, {1, 1}, {1, 0}, {-1, 0}, {-1, 0}, {-1, 0}, {-1, 0}, {-1, 1}, {20, 0}}};

double sigmoid(double score) { return 1 / (1 + std::exp(-score)); }

// The whole objective in one call: it returns the value and writes the gradient.
double minus_squared_error(std::span<const double> w, std::span<double> gradient) {
  double value = 0;
  gradient[0] = 0;
  for (const Row& row : kRows) {
    const double p = sigmoid(w[0] * row.x);
    value -= (row.y - p) * (row.y - p);
    gradient[0] += 2 * (row.y - p) * p * (1 - p) * row.x;
  }
  return value;
}

// One shard of a sum: it adds to the gradient. Ogive runs shards in parallel, and adds them up in
// an order that no number of threads changes.
double log_likelihood(ogive::Index first, ogive::Index end, std::span<const double> w,
                      std::span<double> gradient) {
  double value = 0;
  for (const Row& row : std::span(kRows).subspan(first, end - first)) {
    const double score = w[0] * row.x;
    value += row.y * score - std::fmax(score, 0) - std::log1p(std::exp(-std::abs(score)));
    gradient[0] += (row.y - sigmoid(score)) * row.x;
  }
  return value;
}

}  // namespace

int main() {
  const ogive::Function squared = minus_squared_error;
  const ogive::RowSum likelihood{.rows = kRows.size(), .shard = log_likelihood};
  std::puts("start   squared error: w, loss   log loss: w, loss");
  for (const double start : {-0.1, 0.0, 0.5, 3.0}) {
    const std::array point = {start};
    const ogive::Maximum one = ogive::maximize(squared, point);
    const ogive::Maximum other =
        ogive::maximize(likelihood, point, {.solver = ogive::Solver::conjugate_gradient});
    if (!one.summary.converged() || !other.summary.converged()) return 1;
    std::printf("%5.1f   %14.3f %7.4f   %9.3f %7.4f\n", start, one.point[0], -one.value,
                other.point[0], -other.value);
  }
}
