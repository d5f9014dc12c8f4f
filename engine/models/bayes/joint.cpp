// One categorical distribution over all V combinations of the columns' values, under a Dirichlet
// prior: p = (count + alpha) / (total + alpha V). A cell holds the weight of each combination seen.
// A training row with missing values is spread over them by each column's own frequencies in its
// class. The parameters are those combinations, and one more for all the others together.
#include <algorithm>

#include "engine/models/bayes/factor.h"
#include "engine/models/bayes/joint_index.h"
#include "engine/models/bayes/shares.h"

namespace ogive::bayes {
namespace {

// More combinations than this change no probability, and would overflow.
constexpr double kMostCombinations = 1e250;

class Joint final : public Cloned<Joint> {
 public:
  Joint(const BayesState& state, std::vector<Index> list)
      : Cloned(state, Distribution::categorical, std::move(list)),
        index_(std::make_shared<JointIndex>(state.layout)) {}

  [[nodiscard]] Index cell_size() const override { return index_->size() + 1; }

  void gather(const Batch& batch, Span cells) const override {
    columns().for_each_row(batch.features, batch.rows, [&](Index position, const double* values) {
      if (batch.weight(position) == 0) return;
      const Index found = index_->combinations.find(values);
      if (found < 0) throw InputError("the rows changed while they were being read");
      cells[batch.classes[position] * cell_size() + found] += batch.weight(position);
    });
  }

  void adopt(const Factor& source, ConstSpan from, double /*weight*/, Span cell) const override {
    if (source.distribution() != distribution()) return;
    const JointIndex& narrower = *static_cast<const Joint&>(source).index_;
    for (Index old = 0; old < narrower.size(); ++old) {
      cell[index_->combinations.find(narrower.row(old))] = from[old];
    }
  }

  void close(const Cells& cells, std::vector<BayesNote>& /*notes*/) override {
    const Span counts = start_posterior(cells);
    unseen_ = volume(nullptr) - static_cast<double>(index_->complete_count);
    if (index_->complete_count < index_->size()) find_frequencies(cells);
    for (Index k = 0; k < classes(); ++k) {
      // A class with no rows follows the prior alone, however weak that is.
      const double alpha = smoothing(0) + cells.class_weights[k] > 0 ? smoothing(0) : 1;
      for (Index number = 0; number < index_->size(); ++number) {
        if (index_->complete[number]) counts[k * cell_size() + number] += alpha;
      }
      counts[k * cell_size() + index_->size()] = alpha * unseen_;
    }
    displace({});
  }

  void add_scores(ScoreBlock& block) const override {
    Vector query(width());
    std::vector<Index> matches;
    columns().for_each_row(block.features, block.rows, [&](Index position, const double* values) {
      for (Index slot = 0; slot < width(); ++slot) {
        if (std::isinf(values[slot]))
          columns().reject(block, position, slot, values[slot], "finite");
        const bool known = index_->level(slot, values[slot]) >= 0;
        block.unseen_values += known || std::isnan(values[slot]) ? 0 : 1;
        query[slot] = known ? values[slot] : kMissing;
      }
      matches.clear();
      index_->find_matches(query.data(), matches);
      const auto seen =
          std::ranges::count_if(matches, [&](Index at) { return index_->complete[at]; });
      const double others =
          unseen_ > 0 ? (volume(query.data()) - static_cast<double>(seen)) / unseen_ : 0;
      for (Index k = 0; k < classes(); ++k) {
        const double* table = &probabilities_[k * cell_size()];
        double sum = others * table[index_->size()];
        for (const Index match : matches) sum += table[match] * share_of(match, query, k);
        block.at(k, position) += std::log(sum);
      }
    });
  }

  [[nodiscard]] double free_parameters() const override {
    return static_cast<double>(classes()) * (volume(nullptr) - 1);
  }
  [[nodiscard]] Boundary boundary() const override { return Boundary::arbitrary; }

  // Where the unseen combinations outweigh the rest, perhaps astronomically, they stay still.
  [[nodiscard]] Vector curvatures() const override {
    Vector result(posterior().values.begin(), posterior().values.end());
    for (Index k = 0; k < classes(); ++k) {
      if (mostly_unseen(k)) result[k * cell_size() + index_->size()] = 0;
    }
    return result;
  }

  [[nodiscard]] std::vector<Run> gauges() const override {
    std::vector<Run> runs;
    for (Index k = 0; k < classes(); ++k) {
      if (!mostly_unseen(k)) runs.push_back({k * cell_size(), cell_size()});
    }
    return runs;
  }

  void displace(ConstSpan coordinates) override {
    logs_.resize(classes() * cell_size());
    for (Index first = 0; first < std::ssize(logs_); first += cell_size()) {
      log_shares(posterior().values.subspan(first, cell_size()),
                 run_of(coordinates, first, cell_size()), Span(logs_).subspan(first, cell_size()));
    }
    probabilities_.resize(logs_.size());
    std::ranges::transform(logs_, probabilities_.begin(),
                           [](double value) { return std::exp(value); });
  }

  double log_likelihood(const Cells& cells, double sign, Span gradient) const override {
    double value = 0;
    for (Index first = 0; first < std::ssize(logs_); first += cell_size()) {
      value += shares_log_likelihood(cells.values.subspan(first, cell_size()),
                                     ConstSpan(logs_).subspan(first, cell_size()), sign,
                                     run_of(gradient, first, cell_size()));
    }
    return value;
  }

 private:
  [[nodiscard]] bool mostly_unseen(Index k) const {
    return posterior().values[k * cell_size() + index_->size()] > posterior().class_weights[k];
  }

  // The number of combinations that a query's missing values stand for, or of all.
  [[nodiscard]] double volume(const double* query) const {
    double product = 1;
    for (Index slot = 0; slot < width(); ++slot) {
      const auto levels =
          static_cast<double>(std::max<std::size_t>(index_->values[slot].size(), 1));
      if (query == nullptr || std::isnan(query[slot]))
        product = std::min(product * levels, kMostCombinations);
    }
    return product;
  }

  // How much of a combination with missing values falls on the query.
  [[nodiscard]] double share_of(Index match, const Vector& query, Index k) const {
    double share = 1;
    for (Index slot = 0; slot < width() && !index_->complete[match]; ++slot) {
      if (!std::isnan(index_->row(match)[slot]) || std::isnan(query[slot])) continue;
      share *= frequencies_[k * width() + slot][index_->level(slot, query[slot])];
    }
    return share;
  }

  void find_frequencies(const Cells& cells) {
    for (Index k = 0; k < classes(); ++k) {
      for (Index slot = 0; slot < width(); ++slot) {
        Vector counts(index_->values[slot].size(), smoothing(0));
        for (Index number = 0; number < index_->size(); ++number) {
          const Index level = index_->level(slot, index_->row(number)[slot]);
          if (level >= 0) counts[level] += cells.values[k * cell_size() + number];
        }
        Vector& shares = frequencies_.emplace_back(counts.size());
        log_shares(counts, {}, shares);
        for (double& share : shares) share = std::exp(share);
      }
    }
  }

  std::shared_ptr<const JointIndex> index_;
  double unseen_ = 0;
  std::vector<Vector> frequencies_;
  Vector logs_;
  Vector probabilities_;
};

}  // namespace

FactorPointer joint_factor(const BayesState& state, std::vector<Index> columns) {
  return std::make_unique<Joint>(state, std::move(columns));
}

}  // namespace ogive::bayes
