#include "engine/objectives/regression/coordinates.h"

#include <algorithm>

#include "engine/data/column_counts.h"
#include "engine/data/in_order.h"
#include "engine/objectives/regression/costs.h"
#include "engine/objectives/regression/row_loss.h"

namespace ogive::regression {
namespace {

// Values and row states that may be held: about 3 GB.
constexpr Index kMostHeld = Index{1} << 28;

class Columns final : public Coordinates {
 public:
  Columns(const Problem& problem, std::span<const Index> parameters)
      : problem_(problem),
        rows_(problem.data.shape().rows),
        softmax_(problem.likelihood.loss == Loss::softmax),
        slot_of_(problem.terms.columns + 1, -1),
        step_(parameters.size()) {
    const Vector counts = problem.data.shape().sparse ? count_stored(problem.data) : Vector();
    for (const Index at : parameters) {
      const Index column = problem.terms.column_of(at);
      if (slot_of_[column] < 0) {
        slot_of_[column] = static_cast<std::int32_t>(starts_.size() - 1);
        const bool full = counts.empty() || column == problem.terms.columns;
        starts_.push_back(starts_.back() + (full ? rows_ : static_cast<Index>(counts[column])));
      }
      members_.push_back(
          {slot_of_[column], problem.terms.output_of(at) * rows_, problem.l2[column]});
    }
  }

  [[nodiscard]] Index held() const { return starts_.back() + 2 * rows_ * problem_.terms.outputs; }

  void gather_columns() {
    values_.resize(starts_.back());
    positions_.resize(starts_.back());
    std::vector<Index> ends = starts_;
    const auto add = [&](Index column, Index row, double value) {
      if (slot_of_[column] < 0) return;
      const Index at = ends[slot_of_[column]]++;
      positions_[at] = static_cast<std::int32_t>(row);
      values_[at] = value;
    };
    const double* const centre = problem_.centres();
    visit_in_order(problem_.data, [&](const Shard& shard) {
      kernels::for_each_entry(shard.features, shard.rows,
                              [&](Index at, Index column, double value) {
                                add(column, shard.origin + shard.rows[at],
                                    centre != nullptr ? value - centre[column] : value);
                              });
    });
    for (Index row = 0; row < rows_; ++row)
      add(problem_.terms.columns, row, problem_.intercept ? 1 : 0);
  }

  void gather_rows(ConstSpan x) {
    states_.resize(rows_ * problem_.terms.outputs);
    weights_.resize(softmax_ ? rows_ : 0);
    means_.assign(weights_.size(), 0);
    problem_.data.for_each(Costs(problem_).row(), [&](const Shard& shard) {
      RowLoss loss(problem_);
      Buffer<double> slopes(problem_.terms.outputs * kernels::kBlockStride);
      run_sweep(problem_.scoring(shard, x), shard, [&](const kernels::Block& block) {
        loss.evaluate(shard, {block.rows, block.scores, slopes.data()}, true);
        for (Index at = 0; at < block.rows.count; ++at) {
          const Index row = shard.origin + block.rows[at];
          if (softmax_) weights_[row] = loss.weight(at);
          for (Index k = 0; k < problem_.terms.outputs; ++k) {
            states_[k * rows_ + row] = {
                softmax_ ? loss.probability(k, at) : loss.curvature(k, k, at), 0};
          }
        }
      });
    });
  }

  void clear() override {
    for (State& state : states_) state.move = 0;
    std::fill(means_.begin(), means_.end(), 0.0);
    std::fill(step_.begin(), step_.end(), 0.0);
  }

  void move(Index at, double amount) override {
    step_[at] += amount;
    State* const states = &states_[members_[at].first_state];
    for (Index entry = starts_[members_[at].slot]; entry < starts_[members_[at].slot + 1];
         ++entry) {
      State& state = states[positions_[entry]];
      state.move += amount * values_[entry];
      if (softmax_) means_[positions_[entry]] += state.factor * amount * values_[entry];
    }
  }

  [[nodiscard]] double slope(Index at) const override {
    return members_[at].l2 * step_[at] +
           sum_over(at, [&](const State& state, Index row, double value) {
             return value * state.factor *
                    (softmax_ ? weights_[row] * (state.move - means_[row]) : state.move);
           });
  }

  [[nodiscard]] double diagonal(Index at) const override {
    return members_[at].l2 + sum_over(at, [&](const State& state, Index row, double value) {
             return value * value * state.factor *
                    (softmax_ ? weights_[row] * (1 - state.factor) : 1);
           });
  }

 private:
  struct Member {
    Index slot;
    Index first_state;
    double l2;
  };
  /// For one row and output: its curvature or, under softmax, its probability; and its score's
  /// move.
  struct State {
    double factor;
    double move;
  };

  template <class Term>
  [[nodiscard]] double sum_over(Index at, const Term& term) const {
    const State* const states = &states_[members_[at].first_state];
    double sum = 0;
    for (Index entry = starts_[members_[at].slot]; entry < starts_[members_[at].slot + 1];
         ++entry) {
      sum += term(states[positions_[entry]], positions_[entry], values_[entry]);
    }
    return sum;
  }

  const Problem& problem_;
  Index rows_;
  bool softmax_;
  std::vector<std::int32_t> slot_of_;
  std::vector<Member> members_;
  std::vector<Index> starts_ = {0};
  Buffer<std::int32_t> positions_;
  Buffer<double> values_;
  Buffer<State> states_;
  Buffer<double> weights_;
  /// Under softmax, each row's moves averaged over its probabilities.
  Buffer<double> means_;
  Vector step_;
};

}  // namespace

std::unique_ptr<Coordinates> gather_coordinates(const Problem& problem, ConstSpan x,
                                                std::span<const Index> parameters) {
  // Each coordinate's move would need a message.
  if (problem.data.ranks() != nullptr) return nullptr;
  auto columns = std::make_unique<Columns>(problem, parameters);
  if (columns->held() > kMostHeld) return nullptr;
  columns->gather_columns();
  columns->gather_rows(x);
  return columns;
}

}  // namespace ogive::regression
