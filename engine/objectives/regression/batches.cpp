#include "engine/objectives/regression/batches.h"

#include <algorithm>

#include "engine/data/column_counts.h"
#include "engine/objectives/regression/row_loss.h"

namespace ogive::regression {
namespace {

class RegressionBatch final : public MiniBatch {
 public:
  RegressionBatch(const Problem& problem, const Vector& touches)
      : problem_(problem), touches_(touches), loss_(problem), counts_(problem.terms.columns + 1) {}

  void select(const Shard& rows) override {
    const kernels::Terms terms = problem_.terms;
    const Index previous = std::exchange(shard_, rows).rows.count;
    const bool sparse = rows.features.is_sparse();
    if (!sparse && previous == rows.rows.count) return;
    columns_.clear();
    if (sparse) {
      kernels::for_each_entry(rows.features, rows.rows, [&](Index, Index column, double) {
        if (counts_[column]++ == 0) columns_.push_back(column);
      });
    }
    for (Index column = sparse ? terms.columns : 0; column <= terms.columns; ++column) {
      counts_[column] = rows.rows.count;
      if (column < terms.columns || problem_.intercept) columns_.push_back(column);
    }
    touched.resize(columns_.size() * terms.outputs);
    shares.resize(touched.size());
    pulls_.resize(touched.size());
    Index at = 0;
    for (const Index column : columns_) {
      const double share =
          static_cast<double>(std::exchange(counts_[column], 0)) / touches_[terms.at(0, column)];
      for (Index k = 0; k < terms.outputs; ++k, ++at) {
        touched[at] = terms.at(k, column);
        shares[at] = share;
        pulls_[at] = share * problem_.l2[column];
      }
    }
  }

  void add_gradient(ConstSpan x, Span gradient) override {
    kernels::Sweep job = problem_.scoring(shard_, x);
    job.sums = problem_.terms.outputs;
    job.totals = gradient.data();
    scratch_.resize(kernels::sweep_scratch(job));
    kernels::sweep(job, shard_.rows, scratch_.data(),
                   [&](const kernels::Block& block) { loss_.evaluate(shard_, block, false); });
    for (std::size_t at = 0; at < touched.size(); ++at) {
      gradient[touched[at]] += pulls_[at] * x[touched[at]];
    }
    if (!problem_.intercept) std::fill(gradient.end() - job.sums, gradient.end(), 0.0);
  }

 private:
  const Problem& problem_;
  const Vector& touches_;
  RowLoss loss_;
  Shard shard_;
  std::vector<Index> counts_;
  std::vector<Index> columns_;
  /// For each touched parameter, this batch's share of its prior's curvature.
  Vector pulls_;
  Buffer<double> scratch_;
};

class RegressionBatches final : public Batches {
 public:
  explicit RegressionBatches(const Problem& problem)
      : problem_(problem),
        touches_(problem.terms.size(), static_cast<double>(problem.data.shape().rows)) {
    const DataShape& shape = problem.data.shape();
    if (!shape.sparse) return;
    const Vector counts = count_stored(problem.data);
    for (Index column = 0; column < shape.columns; ++column) {
      for (Index k = 0; k < problem.terms.outputs; ++k) {
        touches_[problem.terms.at(k, column)] = counts[column];
      }
    }
  }

  [[nodiscard]] const Dataset& data() const override { return problem_.data; }
  [[nodiscard]] const Vector& touches() const override { return touches_; }
  [[nodiscard]] std::unique_ptr<MiniBatch> make_batch() const override {
    return std::make_unique<RegressionBatch>(problem_, touches_);
  }

 private:
  const Problem& problem_;
  Vector touches_;
};

}  // namespace

std::unique_ptr<Batches> make_batches(const Problem& problem) {
  return std::make_unique<RegressionBatches>(problem);
}

}  // namespace ogive::regression
