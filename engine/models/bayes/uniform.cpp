// Uniform columns, by maximum likelihood: each class's range is that of its values.
// A cell holds each column's observed weight, then its least value, then its greatest.
#include <algorithm>
#include <cmath>

#include "engine/models/bayes/factor.h"

namespace ogive::bayes {
namespace {

// A class with one value gets a range of this share of the column's, and so a finite density.
constexpr double kLeastWidth = 1e-4;

class Uniform final : public Cloned<Uniform> {
 public:
  using Cloned::Cloned;

  [[nodiscard]] Index cell_size() const override { return 3 * width(); }

  void gather(const Batch& batch, Span cells) const override {
    columns().for_each_row(batch.features, batch.rows, [&](Index position, const double* values) {
      if (batch.weight(position) == 0) return;
      double* cell = cells.data() + batch.classes[position] * cell_size();
      for (Index slot = 0; slot < width(); ++slot) {
        const double value = values[slot];
        if (std::isinf(value)) columns().reject(batch, position, slot, value, "finite");
        if (!std::isnan(value)) extend(cell + slot, batch.weight(position), value, value);
      }
    });
  }

  void merge(Span cell, ConstSpan later) const override {
    for (Index slot = 0; slot < width(); ++slot) {
      extend(&cell[slot], later[slot], later[width() + slot], later[2 * width() + slot]);
    }
  }

  void adopt(const Factor& source, ConstSpan from, double /*weight*/, Span cell) const override {
    if (source.distribution() == distribution()) std::ranges::copy(from, cell.begin());
  }

  void close(const Cells& cells, std::vector<BayesNote>& /*notes*/) override {
    Vector all(cell_size());
    for (Index k = 0; k < classes(); ++k) merge(all, cells.values.subspan(k * cell_size()));
    for (Index k = 0; k < classes(); ++k) {
      for (Index slot = 0; slot < width(); ++slot) {
        const double* cell = &cells.values[k * cell_size() + slot];
        if (cell[0] == 0) cell = &all[slot];
        const double low = cell[width()];
        const double high = cell[2 * width()];
        const double whole = all[2 * width() + slot] - all[width() + slot];
        const double margin = low < high ? 0 : kLeastWidth * whole / 2;
        lower_.push_back(low - margin);
        upper_.push_back(high + margin);
        log_densities_.push_back(whole > 0 ? -std::log(high - low + 2 * margin) : 0);
      }
    }
  }

  void add_scores(ScoreBlock& block) const override {
    columns().for_each_row(block.features, block.rows, [&](Index position, const double* values) {
      for (Index slot = 0; slot < width(); ++slot) {
        const double value = values[slot];
        if (std::isnan(value)) continue;
        if (std::isinf(value)) columns().reject(block, position, slot, value, "finite");
        const auto holds = [&](Index k) {
          return lower_[k * width() + slot] <= value && value <= upper_[k * width() + slot];
        };
        bool possible = false;
        for (Index k = 0; k < classes() && !possible; ++k) possible = holds(k);
        block.unseen_values += possible ? 0 : 1;
        for (Index k = 0; k < classes() && possible; ++k) {
          block.at(k, position) += holds(k) ? log_densities_[k * width() + slot] : kLogZero;
        }
      }
    });
  }

  void describe(ClassParameters& parameters) const override {
    parameters.lower = lower_;
    parameters.upper = upper_;
  }

  [[nodiscard]] double free_parameters() const override {
    return static_cast<double>(2 * classes() * width());
  }
  [[nodiscard]] Boundary boundary() const override { return Boundary::arbitrary; }

 private:
  void extend(double* column, double weight, double low, double high) const {
    if (weight == 0) return;
    column[width()] = column[0] == 0 ? low : std::min(column[width()], low);
    column[2 * width()] = column[0] == 0 ? high : std::max(column[2 * width()], high);
    column[0] += weight;
  }

  Vector lower_;
  Vector upper_;
  Vector log_densities_;
};

}  // namespace

FactorPointer uniform_factor(const BayesState& state, std::vector<Index> columns) {
  return std::make_unique<Uniform>(state, Distribution::uniform, std::move(columns));
}

}  // namespace ogive::bayes
