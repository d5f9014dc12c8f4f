#include "engine/workflow/export/one_versus_rest.h"

#include <ogive/errors.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/table/cells.h"
#include "engine/workflow/regression.h"

namespace ogive {
namespace {

// Turns one row's scores into log-probabilities, which stay finite where every sigmoid underflows.
void normalise(double* scores, Index count, Index stride) {
  double largest = -std::numeric_limits<double>::infinity();
  for (Index k = 0; k < count; ++k) {
    double& score = scores[k * stride];
    score = std::min(score, 0.0) - std::log1p(std::exp(-std::abs(score)));
    largest = std::max(largest, score);
  }
  double total = 0;
  for (Index k = 0; k < count; ++k) total += std::exp(scores[k * stride] -= largest);
  for (Index k = 0; k < count; ++k) scores[k * stride] -= std::log(total);
}

class OneVersusRest final : public Predictor {
 public:
  explicit OneVersusRest(Coefficients coefficients) : scores_(std::move(coefficients)) {}

  [[nodiscard]] Index columns() const override { return scores_.coefficients().columns(); }
  [[nodiscard]] Index outputs() const override { return scores_.coefficients().outputs(); }
  [[nodiscard]] const Coefficients* coefficients() const override {
    return &scores_.coefficients();
  }

  void predict(const MatrixView& x, OutputView out, const PredictOptions& options) const override {
    write(x, out, options, /*logarithms=*/false);
  }
  void predict_logarithms(const MatrixView& x, OutputView out,
                          const PredictOptions& options) const override {
    write(x, out, options, /*logarithms=*/true);
  }

 private:
  void write(const MatrixView& x, OutputView out, const PredictOptions& options,
             bool logarithms) const {
    scores_.predict(x, out, options);
    const Index classes = outputs();
    // A score costs about as much here as this many cells do in the encoder.
    constexpr Index kCellsPerScore = 16;
    const auto finish = [&](Index /*part*/, Index first, Index count) {
      for (Index row = first; row < first + count; ++row) {
        double* values = out.values + row * out.row_stride;
        normalise(values, classes, out.column_stride);
        for (Index k = 0; k < classes && !logarithms; ++k) {
          values[k * out.column_stride] = std::exp(values[k * out.column_stride]);
        }
      }
    };
    RowParts(x.rows, classes * kCellsPerScore).for_each_block(Executor(options.runtime), finish);
  }

  LinearModel scores_;
};

}  // namespace

std::shared_ptr<const Predictor> one_versus_rest(Coefficients coefficients) {
  if (coefficients.outputs() < 3) throw InputError("one-versus-rest needs three classes or more");
  return std::make_shared<OneVersusRest>(std::move(coefficients));
}

const Family& one_versus_rest_family() {
  static const Family kFamily = [] {
    Family family = regression_family();
    family.name = kOneVersusRest;
    family.classifies = true;
    family.settle = [](const TrainOptions& /*options*/) -> ModelOptions {
      throw OptionError("one-versus-rest models come only from LIBLINEAR; use --model logistic");
    };
    family.load = [](const nlohmann::ordered_json& parameters) {
      return one_versus_rest(load_coefficients(parameters));
    };
    return family;
  }();
  return kFamily;
}

}  // namespace ogive
