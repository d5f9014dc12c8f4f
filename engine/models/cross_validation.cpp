// Each fold trains on the shared data with its own rows at weight zero, and is scored on those
// rows.
#include <ogive/errors.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/data/row_values.h"
#include "engine/models/folds.h"
#include "engine/models/regression_path.h"
#include "engine/objectives/regression/costs.h"
#include "engine/objectives/regression/row_loss.h"
#include "engine/solvers/journal.h"

namespace ogive {
namespace {

struct Score {
  double loss = 0;
  double correct = 0;
  double weight = 0;
};

// The weight of the row's label, or its share of a fractional one, on the class predicted.
double credit(const regression::Problem& problem, const Shard& shard, const kernels::Block& block,
              Index row) {
  const regression::Likelihood& likelihood = problem.likelihood;
  Index best = likelihood.reference.value_or(0);
  double top = likelihood.reference ? 0 : -kInfinity;
  for (Index k = 0; k < problem.terms.outputs; ++k) {
    const double score = block.scores[k * kernels::kBlockStride + row];
    if (score > top) best = likelihood.class_of(k);
    top = std::max(top, score);
  }
  if (likelihood.fractional) return class_share(shard, block.rows[row], best);
  return kernels::element(shard.targets, block.rows[row]) == likelihood.classes[best] ? 1 : 0;
}

Score score_on(const regression::Problem& problem, const Buffer<Index>& rows,
               ConstSpan parameters) {
  const bool squared = problem.likelihood.loss == regression::Loss::squared;
  const auto kernel = [&](Shard shard, Span sums) {
    const auto first = std::lower_bound(rows.begin(), rows.end(), shard.rows.first);
    const auto end = std::lower_bound(first, rows.end(), shard.rows.first + shard.rows.count);
    shard.rows = {0, end - first, rows.data() + (first - rows.begin())};
    regression::RowLoss loss(problem);
    Buffer<double> slopes(problem.terms.outputs * kernels::kBlockStride);
    regression::run_sweep(
        problem.scoring(shard, parameters), shard, [&](const kernels::Block& block) {
          sums[0] += loss.evaluate(shard, {block.rows, block.scores, slopes.data()}, false);
          for (Index row = 0; row < block.rows.count; ++row) {
            if (!squared) sums[1] += loss.weight(row) * credit(problem, shard, block, row);
            sums[2] += loss.weight(row);
          }
        });
  };
  const double share = static_cast<double>(rows.size()) /
                       static_cast<double>(std::max<Index>(problem.data.own_rows(), 1));
  const Vector sums =
      problem.data.reduce({3, share * 2 * regression::Costs(problem).row(), kernel});
  return {squared ? 2 * sums[0] / static_cast<double>(problem.terms.outputs) : sums[0], sums[1],
          sums[2]};
}

// For each C, a `Score` and whether the fit converged: plain numbers, which a journal can keep.
constexpr Index kFoldResults = 4;

Vector score_fold(const RegressionSetup& setup, const RowData& rows, const Buffer<Index>& fold,
                  const Vector& c_values, bool& cut_short) {
  const Dataset& data = setup.problem().data;
  Buffer<double> weights(data.own_rows());
  gather_weights(rows, {0, data.own_rows()}, weights.data());
  for (const Index row : fold) weights[row] = 0;
  const Dataset training = data.with([&](Shard& shard) { shard.weights = weights; });
  Vector results(kFoldResults * c_values.size());
  follow_path(setup, training, c_values, [&](Index at, const RegressionFit& fit) {
    const Score score = score_on(setup.problem(), fold, fit.parameters);
    const Stop stop = fit.summary.stop;
    std::ranges::copy(
        std::array{score.loss, score.correct, score.weight, stop == Stop::converged ? 1.0 : 0.0},
        &results[at * kFoldResults]);
    cut_short |= stop == Stop::iteration_limit || stop == Stop::time_limit;
  });
  return results;
}

template <class Model>
void add_means(const std::vector<Score>& folds, CrossValidation<Model>& result) {
  Score total;
  for (const Score& fold : folds) {
    total = {total.loss + fold.loss, total.correct + fold.correct, total.weight + fold.weight};
  }
  const double mean = total.loss / total.weight;
  double variance = 0;
  for (const Score& fold : folds) {
    variance += fold.weight / total.weight * std::pow(fold.loss / fold.weight - mean, 2);
  }
  result.losses.push_back(mean);
  result.standard_errors.push_back(std::sqrt(variance / static_cast<double>(folds.size() - 1)));
  if (std::is_same_v<Model, LogisticModel>)
    result.accuracies.push_back(total.correct / total.weight);
}

template <class Model>
CrossValidation<Model> cross_validate(const RowData& rows, const FitOptions& options,
                                      const PathOptions& path, const FoldOptions& folds,
                                      const SolverOptions& solver) {
  const Executor executor(solver.runtime);
  const Dataset data(rows, executor);
  const RegressionSetup setup(kind_of<Model>(), data, options, solver, GaussianPrior{});
  const bool stratified = std::is_same_v<Model, LogisticModel> && !options.fractional_labels;
  const auto held_out = held_out_rows(rows, stratified, folds, solver.seed, Peers(executor));
  const Vector c_values = c_values_of(setup, path);

  std::vector<std::vector<Score>> scores(c_values.size());
  std::vector<bool> converged(c_values.size(), true);
  for (const Buffer<Index>& fold : held_out) {
    const auto work = [&](bool& cut_short) {
      return score_fold(setup, rows, fold, c_values, cut_short);
    };
    bool unused = false;
    const Vector found = solver.journal != nullptr ? solver.journal->remember(work) : work(unused);
    if (found.size() != kFoldResults * c_values.size()) {
      throw InputError("a fold's record in the checkpoint is damaged; delete it to start again");
    }
    for (Index at = 0; at < std::ssize(c_values); ++at) {
      const ConstSpan own = ConstSpan(found).subspan(at * kFoldResults);
      scores[at].push_back({own[0], own[1], own[2]});
      converged[at] = converged[at] && own[3] > 0;
    }
  }

  CrossValidation<Model> result{
      c_values, {}, {}, {}, converged, 0, {Model(Coefficients{{}, {0}}), {}}};
  for (Index at = 0; at < std::ssize(c_values); ++at) {
    add_means(scores[at], result);
    const auto rank = [&](Index of) {
      return std::tuple(!converged[of], result.losses[of], c_values[of]);
    };
    if (rank(at) < rank(result.best)) result.best = at;
  }
  const Penalty best = penalty_of(with_c(setup.prior(), c_values[result.best]));
  result.fit = public_fit<Model>(setup, fit_regression(setup, best, data));
  return result;
}

}  // namespace

CrossValidation<LogisticModel> cross_validate_logistic(const MatrixView& x, const MatrixView& y,
                                                       const FitOptions& options,
                                                       const PathOptions& path,
                                                       const FoldOptions& folds,
                                                       const SolverOptions& solver) {
  return Peers(solver.runtime).together([&] {
    return cross_validate<LogisticModel>({x, y, options.row_weights, options.offsets}, options,
                                         path, folds, solver);
  });
}

CrossValidation<LinearModel> cross_validate_linear(const MatrixView& x, const MatrixView& y,
                                                   const FitOptions& options,
                                                   const PathOptions& path,
                                                   const FoldOptions& folds,
                                                   const SolverOptions& solver) {
  return Peers(solver.runtime).together([&] {
    return cross_validate<LinearModel>({x, y, options.row_weights, options.offsets}, options, path,
                                       folds, solver);
  });
}

}  // namespace ogive
