// The workflow on arrays, so that they take the same named options as tables do.
#pragma once

#include <ogive/train.h>

namespace ogive {

/// Borrowed. Options name the columns of `x` from 1.
struct Arrays {
  MatrixView x = {};
  MatrixView y = {};
  MatrixView weights = {};
  MatrixView offsets = {};
  /// One column of every label, for a Bayes model whose rows may not hold them all yet.
  MatrixView classes = {};
  MatrixView clusters = {};
};

TrainingData prepare(const Arrays& arrays, const TrainOptions& options);

/// The models have no encoder, and no metrics nor, unasked, errors: those would cost as much as
/// many a fit.
Training train(const Arrays& arrays, const TrainOptions& options);

/// With `Labels::required`, turns each label into the position of the class that is that number.
EncodedTable encode(const TrainedModel& model, const Arrays& arrays, Labels labels,
                    const RuntimeOptions& runtime = {});

}  // namespace ogive
