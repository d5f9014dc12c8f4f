#include "engine/models/bayes/problem.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/runtime/random.h"
#include "kernels/vectors.h"

namespace ogive::bayes {

Problem::Problem(const BayesState& state) : state_(state), mode_(state) {
  std::vector<BayesNote> notes;
  mode_.close(state.statistics, notes);
  curvatures_ = mode_.lay_out_coordinates();
  gauges_ = mode_.gauges();
  for (Index at = 0; at < std::ssize(curvatures_); ++at) {
    if (curvatures_[at] > 0) free_.push_back(at);
  }
}

double Problem::weight() const {
  return std::accumulate(state_.statistics.begin(), state_.statistics.begin() + mode_.classes(),
                         0.0);
}

Vector Problem::coordinates(ConstSpan x) const {
  Vector result(curvatures_.size());
  for (Index at = 0; at < size(); ++at)
    result[free_[at]] = x[at] / std::sqrt(curvatures_[free_[at]]);
  return result;
}

Vector Problem::distant_start(Index seed) const {
  Random random(seed);
  Vector start(size());
  for (Index at = 0; at < size(); ++at)
    start[at] = (random.uniform() - 0.5) * std::sqrt(curvatures_[free_[at]]);
  return start;
}

double Problem::at(ConstSpan x, Span gradient,
                   const std::function<double(const Product&, Span)>& term) const {
  Product model(mode_);
  model.displace(coordinates(x));
  Vector slopes(curvatures_.size());
  const double value = term(model, slopes);
  for (Index at = 0; at < size(); ++at)
    gradient[at] += slopes[free_[at]] / std::sqrt(curvatures_[free_[at]]);
  return value;
}

double Problem::rows_term(const Shard& shard, ConstSpan x, Span gradient) const {
  const BayesOptions& options = state_.options;
  return at(x, gradient, [&](const Product& model, Span slopes) {
    Vector statistics(model.size());
    if (!options.discriminative) {
      for_each_batch(shard, options.classes, Rows::all,
                     [&](const Batch& batch) { model.gather(batch, statistics); });
      return -model.log_likelihood(statistics, -1, slopes);
    }
    Vector mistaken(model.size());
    double loss = 0;
    for_each_batch(shard, options.classes, Rows::all, [&](const Batch& batch) {
      loss += gather_errors(model, batch, statistics, mistaken);
    });
    model.log_likelihood(statistics, -1, slopes);
    model.log_likelihood(mistaken, 1, slopes);
    return loss;
  });
}

// Holds each gauge's weighted mean at 0. That changes no optimum, and leaves no flat direction.
double Problem::gauge_penalty(ConstSpan coordinates, Span slopes) const {
  double penalty = 0;
  for (const Run run : gauges_) {
    const double* counts = curvatures_.data() + run.first;
    const double total = std::accumulate(counts, counts + run.count, 0.0);
    if (total == 0) continue;
    const double mean = kernels::dot(counts, &coordinates[run.first], run.count) / total;
    penalty += total * mean * mean / 2;
    kernels::add_scaled(mean, counts, &slopes[run.first], run.count);
  }
  return penalty;
}

double Problem::whole_term(bool beside_rows, ConstSpan x, Span gradient) const {
  return at(x, gradient, [&](const Product& model, Span slopes) {
    const double penalty = gauge_penalty(coordinates(x), slopes);
    if (!beside_rows) return penalty - model.log_posterior(-1, slopes);
    std::optional<double> share;
    if (state_.options.discriminative) share = state_.options.prior_rows / weight();
    return penalty - model.log_prior(state_.statistics, share, -1, slopes);
  });
}

}  // namespace ogive::bayes
