#include "engine/workflow/held_out.h"

#include <ogive/predict.h>

#include <cmath>
#include <numeric>

#include "engine/models/folds.h"
#include "kernels/rows.h"

namespace ogive {

HeldOut held_out(const TrainingData& data, const TrainOptions& options, Index folds,
                 const std::function<void(const TrainedModel&, const EncodedTable&)>& on_fold) {
  const Index rows = data.rows.x.rows;
  const Peers peers(options.solver.runtime);
  Buffer<double> weights(rows, 1);
  if (!data.rows.weights.absent()) kernels::gather(data.rows.weights, 0, {0, rows}, weights.data());
  const auto groups =
      held_out_rows({data.rows.x, data.rows.y, data.rows.weights}, !data.classes.empty(),
                    {.folds = folds}, options.solver.seed, peers);
  TrainOptions plain = options;
  plain.tuning = {};

  // Folds share the data, and differ only in which rows have weight.
  Buffer<double> kept(rows);
  TrainingData part = data;
  part.rows.weights = kept;
  HeldOut result;
  std::vector<double> losses;
  double total = 0;
  double correct = 0;
  for (const Buffer<Index>& group : groups) {
    std::copy(weights.begin(), weights.end(), kept.begin());
    for (const Index row : group) kept[row] = 0;
    TrainedModel model = find_family(plain.model.model).fit(part, plain).model;
    if (model.summary && model.summary->stop == Stop::cancelled) throw Cancelled();
    result.converged &= model.summary && model.summary->converged();
    model.classes = data.classes;
    for (Index row = 0; row < rows; ++row) kept[row] = weights[row] - kept[row];
    const Metrics metrics = evaluate(model, part.rows, options.solver.runtime, /*detailed=*/false);
    if (on_fold) on_fold(model, part.rows);
    const auto* scores = std::get_if<ClassificationMetrics>(&metrics);
    const double weight = peers.merge({std::accumulate(kept.begin(), kept.end(), 0.0)})[0];
    losses.push_back(scores != nullptr ? scores->nll : std::get<RegressionMetrics>(metrics).mse);
    result.loss += weight * losses.back();
    correct += scores != nullptr ? weight * scores->accuracy : 0;
    total += weight;
  }
  result.loss /= total;
  if (!data.classes.empty()) result.accuracy = correct / total;
  double squares = 0;
  for (const double loss : losses) squares += (loss - result.loss) * (loss - result.loss);
  result.standard_error = std::sqrt(squares / static_cast<double>(folds * (folds - 1)));
  return result;
}

}  // namespace ogive
