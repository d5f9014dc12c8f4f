#include "engine/objectives/regression/gram_sink.h"

#include <algorithm>

#include "engine/runtime/random.h"
#include "kernels/gram.h"

namespace ogive::regression {
namespace {

using kernels::kBlockStride;

// Rows that wait for the Gram kernel, which fill one of its panels.
constexpr Index kWaitingRows = 256;

// With more terms than this, a part of the data may take long enough to keep a user waiting.
constexpr Index kSlowTerms = 100;
// Large matrices allow few parts, so idle threads each take some of a part's columns. Each packs
// all the rows again, which is worth it for this many.
constexpr Index kTermsPerThread = 64;

kernels::Gram gram_job(const Problem& problem, const GramRequest& request) {
  kernels::Gram job{.centre = problem.centres(),
                    .float_scales = request.plan.floats ? request.float_scales.data() : nullptr,
                    .weight_stride = kWaitingRows};
  job.features.columns = problem.terms.columns;
  if (request.chosen) {
    // An empty list must not read as no list.
    static constexpr Index kNone = 0;
    job.chosen = request.chosen->empty() ? &kNone : request.chosen->data();
    job.chosen_count = std::ssize(*request.chosen);
  }
  return job;
}

// Rows on their way into some of the matrices.
struct Queue {
  Index first_output = 0;
  Index outputs = 0;
  kernels::Gram job = {};
  Index count = 0;
  Buffer<Index> rows = Buffer<Index>(kWaitingRows);
  Buffer<double> weights = {};
  /// Stratified sampling: a row is taken each time that the chances add up to the next mark.
  double to_mark = 0;
  double beyond_mark = 0;
};

// Counts off the rows before the next one to be taken, which it returns. Most go four at a time.
Index pass_over(const double* chances, Index row, Index count, double& to_mark) {
  double left = to_mark;
  for (; row + 4 <= count; row += 4) {
    const double four = (chances[row] + chances[row + 1]) + (chances[row + 2] + chances[row + 3]);
    if (!(four < left && four < 1)) break;
    left -= four;
  }
  for (; row < count && chances[row] < left && chances[row] < 1; ++row) left -= chances[row];
  to_mark = left;
  return row;
}

class GramSink final : public BlockSink {
 public:
  GramSink(const Problem& problem, const GramRequest& request, const Shard& shard, Span partial)
      : request_(request),
        executor_(problem.data.executor()),
        outputs_(problem.terms.outputs),
        leverage_(partial.back()),
        random_(shard.origin + shard.rows[0]) {
    const Index matrices = Costs(problem).matrices(request.plan);
    const bool blocks = request.plan.blocks;
    queues_.resize(blocks ? matrices : 1);
    for (Index at = 0; at < std::ssize(queues_); ++at) {
      Queue& queue = queues_[at];
      queue.first_output = at;
      queue.outputs = blocks ? 1 : outputs_;
      queue.job = gram_job(problem, request);
      queue.job.features = shard.features;
      queue.job.matrices = blocks ? 1 : matrices;
      queue.weights.resize(queue.job.matrices * kWaitingRows);
      queue.job.weights = queue.weights.data();
      queue.job.totals = &partial[at * ((std::ssize(partial) - 1) / matrices)];
      next_mark(queue);
    }
    const kernels::Gram& job = queues_[0].job;
    const Index most_threads =
        job.features.is_sparse() ? 1 : std::max<Index>(job.terms() / kTermsPerThread, 1);
    scratch_.resize(std::min<Index>(executor_.threads(), most_threads));
    for (Buffer<double>& scratch : scratch_) scratch.resize(kernels::gram_scratch(job));
  }

  void add(const kernels::Block& block, const RowLoss& loss) override {
    for (Queue& queue : queues_) {
      if (request_.plan.rows > 0) {
        add_sample(queue, block, loss);
        continue;
      }
      if (queue.outputs == 1) {
        take_all(queue, block, loss.curvatures() + queue.first_output * kBlockStride);
        continue;
      }
      for (Index row = 0; row < block.rows.count; ++row) take(queue, block, loss, row, 1);
    }
  }

  void finish() override {
    for (Queue& queue : queues_) flush(queue);
  }

 private:
  void add_sample(Queue& queue, const kernels::Block& block, const RowLoss& loss) {
    const double* const squares = block.scores + outputs_ * kBlockStride;
    const double intercept = request_.inverse_diagonal.back();
    const Index count = block.rows.count;
    double chances[kernels::kBlockRows];
    std::fill_n(chances, count, 0.0);
    for (Index k = queue.first_output; k < queue.first_output + queue.outputs; ++k) {
      const double rate = request_.rates[k] / static_cast<double>(queue.outputs);
      const double* const curvatures = loss.curvatures() + k * kBlockStride;
      for (Index row = 0; row < count; ++row) {
        chances[row] += rate * curvatures[row] * (squares[row] + intercept);
      }
    }
    for (Index row = 0; (row = pass_over(chances, row, count, queue.to_mark)) < count; ++row) {
      double weight = 1;
      if (chances[row] < 1) {
        queue.to_mark -= chances[row];
        for (weight = 0; queue.to_mark <= 0; weight += 1 / chances[row]) next_mark(queue);
      }
      leverage_ = std::max(leverage_, squares[row] + intercept);
      take(queue, block, loss, row, weight);
    }
  }

  void next_mark(Queue& queue) {
    // Never 0, at which a row with no chance would be taken.
    const double place = 1 - random_.uniform();
    queue.to_mark += std::exchange(queue.beyond_mark, 1 - place) + place;
  }

  void take(Queue& queue, const kernels::Block& block, const RowLoss& loss, Index row,
            double weight) {
    if (loss.weight(row) == 0) return;
    double* place = &queue.weights[queue.count];
    const Index end = queue.first_output + queue.outputs;
    for (Index k = queue.first_output; k < end; ++k) {
      for (Index l = k; l < end; ++l, place += kWaitingRows)
        *place = weight * loss.curvature(k, l, row);
    }
    queue.rows[queue.count++] = block.rows[row];
    if (queue.count == kWaitingRows) flush(queue);
  }

  void take_all(Queue& queue, const kernels::Block& block, const double* curvatures) {
    if (queue.count + block.rows.count > kWaitingRows) flush(queue);
    const kernels::RowSet rows = block.rows;
    Index count = queue.count;
    for (Index row = 0; row < rows.count; ++row) {
      queue.rows[count] = rows[row];
      queue.weights[count] = curvatures[row];
      count += curvatures[row] != 0 ? 1 : 0;
    }
    queue.count = count;
  }

  void flush(Queue& queue) {
    if (queue.count == 0) return;
    if (queue.job.terms() > kSlowTerms) poll_cancellation();
    const kernels::RowSet rows{0, std::exchange(queue.count, 0), queue.rows.data()};
    const Index parts = std::ssize(scratch_);
    if (parts == 1) return kernels::add_gram(queue.job, rows, scratch_[0].data());
    const Index products = queue.job.matrices * rows.count * queue.job.terms() * queue.job.terms();
    executor_.for_each(parts, static_cast<double>(products) / 60, [&](Index part) {
      kernels::Gram job = queue.job;
      job.part = part;
      job.parts = parts;
      kernels::add_gram(job, rows, scratch_[part].data());
    });
  }

  const GramRequest& request_;
  const Executor& executor_;
  Index outputs_;
  double& leverage_;
  Random random_;
  std::vector<Queue> queues_;
  std::vector<Buffer<double>> scratch_;
};

}  // namespace

Passenger gram_passenger(const Problem& problem, const GramRequest& request) {
  const Costs costs(problem);
  const kernels::Gram job = gram_job(problem, request);
  const Index stride = kernels::gram_stride(job.terms());
  const Index matrices = costs.matrices(request.plan);
  const bool samples = request.plan.rows > 0;
  const double share =
      samples ? request.plan.rows / static_cast<double>(problem.data.shape().rows) : 1;
  const auto merge = [](Span earlier, ConstSpan later) {
    const double leverage = std::max(earlier.back(), later.back());
    add_to(earlier, later);
    earlier.back() = leverage;
  };
  return {.size = matrices * stride * stride + 1,
          .nanoseconds_per_row = share * static_cast<double>(matrices) *
                                 costs.gram_row(job.columns(), request.plan.floats),
          .sink =
              [&](const Shard& shard, Span partial) {
                return std::make_unique<GramSink>(problem, request, shard, partial);
              },
          .merge = merge,
          .square_weights = samples ? request.inverse_diagonal.data() : nullptr,
          .guarded = request.guarded};
}

}  // namespace ogive::regression
