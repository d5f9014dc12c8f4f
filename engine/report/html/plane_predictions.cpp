// A regression's other terms follow their least-squares fit to the plane's features. Held at their
// means instead, terms that are correlated with those two would put the boundary far from the dots.
#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/data/owned_matrix.h"
#include "engine/report/html/plane.h"

namespace ogive::html {
namespace {

// Stands for a logarithm of 0, since contours need finite values.
constexpr double kLeastLogarithm = -1e12;

// A sparse row for each place, which holds only these features.
OwnedMatrix rows_at(const Points& places, const std::vector<Feature>& features, Index columns) {
  OwnedMatrix rows{std::ssize(places), columns};
  for (const Point place : places) {
    rows.starts.push_back(std::ssize(rows.values));
    for (std::size_t axis = 0; axis < features.size(); ++axis) {
      const Feature& feature = features[axis];
      const double value = axis == 0 ? place.x : place.y;
      const Index term =
          feature.first_level < 0 ? 0 : static_cast<Index>(value) - feature.first_level;
      if (term < 0) continue;
      rows.indices.push_back(static_cast<std::int32_t>(feature.first + term));
      rows.values.push_back(feature.first_level < 0 ? value : 1);
    }
  }
  rows.starts.push_back(std::ssize(rows.values));
  return rows;
}

// The same as dense rows, with `other` in every other column.
Vector filled(const OwnedMatrix& rows, double other) {
  Vector cells(rows.rows * rows.columns, other);
  kernels::for_each_entry(rows.view(), {0, rows.rows}, [&](Index row, Index column, double value) {
    cells[row * rows.columns + column] = value;
  });
  return cells;
}

Vector predictions_for(const TrainedModel& model, const MatrixView& x) {
  const Index outputs = model.predictor->outputs();
  Vector values(x.rows * outputs);
  write_predictions(model, x, {}, {values.data(), outputs, 1});
  return values;
}

// What the other terms and the offsets add to the predictions at `places`. Log-probabilities stand
// in for scores, from which they differ by an amount that all classes share.
Vector rest_at(const Points& places, const Plane& plane, const TrainedModel& model) {
  const Sample& rows = plane.rows;
  Points known;
  for (Index at = 0; at < rows.size(); ++at)
    known.push_back({rows.feature(at, 0), rows.feature(at, 1)});
  Vector rest =
      predictions_for(model, rows_at(known, plane.features, model.predictor->columns()).view());
  for (Index at = 0; at < std::ssize(rest); ++at) {
    rest[at] = rows.prediction(at / rows.outputs, at % rows.outputs) - rest[at];
  }
  std::vector<Feature> packed = plane.features;
  Index width = 0;
  for (Feature& feature : packed) feature.first = std::exchange(width, width + feature.count);
  const Vector design = filled(rows_at(known, packed, width), 0);
  const LinearModel fit =
      fit_linear(MatrixView::row_major(design.data(), rows.size(), width),
                 MatrixView::row_major(rest.data(), rows.size(), rows.outputs),
                 {.row_weights = rows.fields(0, 1)}, {.runtime = {.threads = 1}})
          .model;
  rest.resize(places.size() * rows.outputs);
  fit.predict(rows_at(places, packed, width).view(), {rest.data(), rows.outputs, 1},
              {.runtime = {.threads = 1}});
  return rest;
}

void normalise(Span logarithms) {
  const double top = std::ranges::max(logarithms);
  double total = 0;
  for (const double value : logarithms) total += std::exp(value - top);
  const double shift = std::log(total);
  for (double& value : logarithms) value = std::max(value - top - shift, kLeastLogarithm);
}

}  // namespace

Vector predict_over(const Plane& plane, const TrainedModel& model,
                    const std::vector<Feature>& features, const Points& places) {
  const OwnedMatrix rows = rows_at(places, features, model.predictor->columns());
  const bool bayes = model.predictor->bayes() != nullptr;
  const Vector gaps =
      bayes && !plane.sparse ? filled(rows, std::numeric_limits<double>::quiet_NaN()) : Vector();
  Vector values = predictions_for(
      model,
      gaps.empty() ? rows.view() : MatrixView::row_major(gaps.data(), rows.rows, rows.columns));
  if (!bayes) add_to(values, rest_at(places, plane, model));
  for (std::size_t first = 0; first < values.size() && !model.classes.empty();
       first += model.classes.size()) {
    normalise(Span(values).subspan(first, model.classes.size()));
  }
  return values;
}

std::string others_caption(const TrainedModel& model, const Plane& plane) {
  Index own = 0;
  for (const Feature& feature : plane.features) own += find_feature(model, feature.name).count;
  if (own == model.predictor->columns()) return "";
  if (model.predictor->bayes() == nullptr)
    return "The other features follow their linear trend in those shown.";
  return plane.sparse ? "The other features are held at 0."
                      : "The other features are marginalised.";
}

}  // namespace ogive::html
