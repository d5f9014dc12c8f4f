// Ogive from C99, and from any language that can call C. docs/c.md is the guide.
//
// A function that can fail returns a status, and `ogive_last_error` then says why. A handle that
// could not be made is set to NULL. Every `_free` takes NULL, and NULL options mean the defaults.
// Text is UTF-8. Many threads may use one handle at once through `const` pointers.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(readability-identifier-naming)
typedef enum OgiveStatus {
  OGIVE_OK = 0,
  OGIVE_BAD_INPUT = 1,      ///< Data or a file's content that cannot be used.
  OGIVE_BAD_OPTION = 2,     ///< An option that is unknown, out of range or does not apply.
  OGIVE_NOT_CONVERGED = 3,  ///< The result is returned, but it is not the optimum.
  OGIVE_CANCELLED = 4,      ///< By a callback. A fit returns its best point, if it has one.
  OGIVE_FILE_ERROR = 5,     ///< The system refused to open, read or write a file.
  OGIVE_BAD_ARGUMENT = 6,   ///< A null pointer, an unknown constant, or too little room.
  OGIVE_OUT_OF_MEMORY = 7,
  OGIVE_INTERNAL_ERROR = 8
} OgiveStatus;

/// Types of values. Features are float64 or float32.
enum { OGIVE_FLOAT64, OGIVE_FLOAT32, OGIVE_INT64, OGIVE_INT32, OGIVE_UINT8 };
/// Layouts of matrices: dense, CSR and CSC. CSC alone is copied.
enum { OGIVE_DENSE, OGIVE_SPARSE_ROWS, OGIVE_SPARSE_COLUMNS };
/// Formats of reports.
enum { OGIVE_TEXT, OGIVE_JSON };
// NOLINTEND(readability-identifier-naming)

/// Such as "0.1.0".
const char* ogive_version(void);
/// Why this thread's last call that did not return `OGIVE_OK` did so. Valid until the next one.
const char* ogive_last_error(void);
/// What this thread's last fit, prediction, evaluation, estimate or export assumed or left out, one
/// line each. Valid until the next one.
const char* ogive_last_notes(void);
/// Frees what a function returned through a `char**`.
void ogive_text_free(char* text);

// Options

typedef struct OgiveOptions OgiveOptions;
typedef struct OgiveModel OgiveModel;

/// The state after one iteration. `objective` is the value being minimised, and `gap` estimates its
/// distance from the optimum.
typedef struct OgiveIteration {
  int64_t iteration;
  double passes, seconds, objective, gap, target_gap;
} OgiveIteration;

/// For models, which take the options of `ogive train`, and for `ogive_maximize`.
OgiveStatus ogive_options_create(OgiveOptions** options);
/// For estimators, which take the options of `ogive estimate`.
OgiveStatus ogive_options_create_for_estimates(OgiveOptions** options);
void ogive_options_free(OgiveOptions* options);

/// `name` and `value` are as on the command line, without dashes in front; a flag is "true" or
/// "false". Setting a list again adds to it. A failure changes nothing.
OgiveStatus ogive_options_set(OgiveOptions* options, const char* name, const char* value);
/// The same with a number, whatever the locale. A flag is 1 or 0.
OgiveStatus ogive_options_set_number(OgiveOptions* options, const char* name, double value);
/// Lists the options, from position 0. Past the last, both strings are NULL. They are never freed.
OgiveStatus ogive_options_describe(const OgiveOptions* options, int64_t position, const char** name,
                                   const char** help);
/// Starts fits from a copy of `model`; NULL undoes that.
OgiveStatus ogive_options_set_warm_start(OgiveOptions* options, const OgiveModel* model);
/// Called after each iteration, on the calling thread. Returning nonzero cancels the fit.
OgiveStatus ogive_options_on_iteration(OgiveOptions* options,
                                       int (*callback)(const OgiveIteration* state, void* user),
                                       void* user);
/// Polled during any work, on the calling thread. Returning nonzero cancels it.
OgiveStatus ogive_options_should_stop(OgiveOptions* options, int (*callback)(void* user),
                                      void* user);
/// Sends `out` to the rank `partner` while it receives `in` from it, as `MPI_Sendrecv` does.
/// Returns nonzero if that fails.
typedef int (*OgiveExchange)(int32_t partner, const void* out, int64_t out_bytes, void* in,
                             int64_t in_bytes, void* user);
/// Makes this process one of `size`, which each hold a share of the rows and make the same calls.
/// Training and evaluation then cover all the rows: see docs/machines.md. NULL undoes that.
OgiveStatus ogive_options_set_ranks(OgiveOptions* options, int32_t rank, int32_t size,
                                    OgiveExchange exchange, void* user);

// Data

/// Points at the caller's memory. A matrix that is all zero bytes is "not given".
typedef struct OgiveMatrix {
  int64_t rows, columns;
  int32_t layout, type;
  /// NULL in a sparse matrix means that every stored value is 1.
  const void* values;
  /// Dense: distances between neighbours, in elements. Any sign.
  int64_t row_stride, column_stride;
  /// Sparse: where each row (or column) begins, then the end; and each value's position in it.
  const void* starts;
  const void* indices;
  /// Sparse: each is `OGIVE_INT32` or `OGIVE_INT64`.
  int32_t start_type, index_type;
} OgiveMatrix;

OgiveMatrix ogive_row_major(const void* values, int32_t type, int64_t rows, int64_t columns);
OgiveMatrix ogive_column_major(const void* values, int32_t type, int64_t rows, int64_t columns);
/// CSR, whose `indices` and `starts` both have `index_type`.
OgiveMatrix ogive_sparse_rows(const void* values, int32_t type, const void* indices,
                              const void* starts, int32_t index_type, int64_t rows,
                              int64_t columns);

/// Only `x` is always needed. Options name its columns "1", "2" and so on.
typedef struct OgiveArrays {
  OgiveMatrix x;
  /// Any numeric labels, or a column for each target.
  OgiveMatrix y;
  /// Frequencies: a weight of 2 is the row twice.
  OgiveMatrix weights;
  /// Added to the scores.
  OgiveMatrix offsets;
  /// For a Bayes model that will be updated: one column of every label, including those to come.
  OgiveMatrix classes;
  /// For clustered errors: one column, in which the rows of a cluster have the same number.
  OgiveMatrix clusters;
} OgiveArrays;

/// A column of a data frame. NaN is a missing cell.
typedef struct OgiveColumn {
  const char* name;
  OgiveMatrix values;
  /// For text: `values` holds positions in `levels`, and a negative one is a missing cell.
  const char* const* levels;
  int64_t level_count;
} OgiveColumn;

typedef struct OgiveData OgiveData;

/// Both borrow the matrices' memory, which must outlive the handle.
OgiveStatus ogive_data_from_arrays(const OgiveArrays* arrays, OgiveData** data);
OgiveStatus ogive_data_from_columns(const OgiveColumn* columns, int64_t count, OgiveData** data);
/// Reads tables or LIBSVM files, compressed or not. With no `model`, they are data to train on or
/// estimate from, with the same options; with one, data to predict or evaluate.
OgiveStatus ogive_data_read(const char* const* paths, int64_t count, const OgiveModel* model,
                            const OgiveOptions* options, OgiveData** data);
OgiveStatus ogive_data_rows(const OgiveData* data, int64_t* rows);
void ogive_data_free(OgiveData* data);

// Models. Pointers in the structs below are valid as long as the handle that they came from.

/// Fits the family that the option "model" names; with "cv", chooses C by cross-validation. Free
/// `*model` whatever the status: an unfinished fit is returned too.
OgiveStatus ogive_train(const OgiveData* data, const OgiveOptions* options, OgiveModel** model);
/// A model from given weights. `family` is "logistic" or "linear", and `weights` is row-major with
/// a row for each intercept. Classes are 0, 1, ...; one row scores the second of two.
OgiveStatus ogive_model_from_weights(const char* family, const double* weights,
                                     const double* intercepts, int64_t rows, int64_t columns,
                                     OgiveModel** model);
/// Bayes models: the model of the rows so far and of `data` too.
OgiveStatus ogive_model_update(const OgiveModel* model, const OgiveData* data,
                               const OgiveOptions* options, OgiveModel** updated);
/// Bayes models with the same classes and encoding: the model of both models' rows.
OgiveStatus ogive_model_merge(const OgiveModel* first, const OgiveModel* second,
                              OgiveModel** merged);
void ogive_model_free(OgiveModel* model);

/// The mean over held-out folds for one C. A number that does not apply is NaN.
typedef struct OgiveHeldOut {
  double c, loss, standard_error, accuracy;
  int32_t converged;
} OgiveHeldOut;

typedef struct OgiveModelInfo {
  const char* family;
  /// The number of terms, and of classes or targets.
  int64_t columns, outputs;
  /// `outputs` names, in order; NULL for a regression.
  const char* const* classes;
  /// Where scores are linear: `weight_rows` rows of `columns` weights, and an intercept for each.
  /// Two classes have one row, which scores the second. Otherwise 0 and NULL.
  int64_t weight_rows;
  const double* weights;
  const double* intercepts;
  /// The prior's C, where it was given or chosen; otherwise NaN.
  double c;
  /// With "cv": each C that was tried, and the position of the one that this model has.
  int64_t held_out_count, chosen;
  const OgiveHeldOut* held_out;
  /// With "path": the number of models that `ogive_model_on_path` has.
  int64_t path_length;
} OgiveModelInfo;

typedef struct OgiveSummary {
  const char* solver;
  /// "converged", "iteration-limit", "no-finite-optimum" and so on, and a sentence on that.
  const char* stop;
  const char* reason;
  int32_t converged;
  int64_t iterations;
  double passes, objective, gap, seconds;
} OgiveSummary;

OgiveStatus ogive_model_info(const OgiveModel* model, OgiveModelInfo* info);
/// `OgiveModelInfo::columns` names, such as "age" and "rank=2".
OgiveStatus ogive_model_terms(const OgiveModel* model, const char* const** names);
/// `OGIVE_BAD_INPUT` for a model that no fit returned.
OgiveStatus ogive_model_summary(const OgiveModel* model, OgiveSummary* summary);
OgiveStatus ogive_model_on_path(const OgiveModel* model, int64_t position, OgiveModel** member);
/// What `ogive train` prints, which includes a Bayes model's parameters.
OgiveStatus ogive_model_report(const OgiveModel* model, int32_t format, char** text);
/// What `ogive compare` prints: every suitable model on a table, or every solver.
OgiveStatus ogive_compare_models(const OgiveData* data, const OgiveOptions* options, int32_t format,
                                 char** text);
OgiveStatus ogive_compare_solvers(const OgiveData* data, const OgiveOptions* options,
                                  int32_t format, char** text);

/// The model file that every interface shares. Loading also reads LIBLINEAR's logistic models.
OgiveStatus ogive_model_save(const OgiveModel* model, const char* path);
OgiveStatus ogive_model_load(const char* path, OgiveModel** model);
OgiveStatus ogive_model_to_text(const OgiveModel* model, char** text);
OgiveStatus ogive_model_from_text(const char* text, OgiveModel** model);
/// `format` is "onnx" or "liblinear".
OgiveStatus ogive_model_export(const OgiveModel* model, const char* format, const char* path);

// Inference. A regression has errors where the option "errors" asks for them; from a table, also by
// default where they are cheap. Without, these give `OGIVE_BAD_OPTION` and the reason.

/// A number that does not apply is NaN. Under a prior, the error is a posterior standard deviation.
typedef struct OgiveTerm {
  double estimate, standard_error, statistic, p_value, lower, upper;
} OgiveTerm;

typedef struct OgiveGoodness {
  /// "classical", "robust" or "clustered".
  const char* errors;
  int32_t posterior;
  /// The degrees of freedom are Student's; infinity means that the statistics are z values.
  double parameters, degrees_of_freedom;
  double deviance, null_deviance, log_likelihood, aic, bic, r_squared, residual_sd;
} OgiveGoodness;

/// `row` and `column` are those of `OgiveModelInfo::weights`, and column -1 is the intercept.
/// `level` is the interval's, such as 0.95.
OgiveStatus ogive_model_term(const OgiveModel* model, int64_t row, int64_t column, double level,
                             OgiveTerm* term);
/// `target` is 0 for a classifier.
OgiveStatus ogive_model_goodness(const OgiveModel* model, int64_t target, OgiveGoodness* goodness);
/// Writes limits for what `ogive_predict` writes; each array has `room` elements. `kind` is
/// "confidence" or, for a linear regression's new values, "prediction".
OgiveStatus ogive_predict_intervals(const OgiveModel* model, const OgiveData* data,
                                    const OgiveOptions* options, const char* kind, double level,
                                    double* lower, double* upper, int64_t room);

// Prediction. `room` is the number of elements that `out` can hold.

/// Writes rows x outputs, row-major: each class's probability, or each target's value.
OgiveStatus ogive_predict(const OgiveModel* model, const OgiveData* data,
                          const OgiveOptions* options, double* out, int64_t room);
OgiveStatus ogive_predict_log_probabilities(const OgiveModel* model, const OgiveData* data,
                                            const OgiveOptions* options, double* out, int64_t room);
/// Writes each row's most likely class, as a position in `OgiveModelInfo::classes`.
OgiveStatus ogive_predict_classes(const OgiveModel* model, const OgiveData* data,
                                  const OgiveOptions* options, int64_t* out, int64_t room);

/// A number that does not apply is NaN.
typedef struct OgiveMetrics {
  int64_t rows;
  double accuracy, nll, auc, mse, r2;
} OgiveMetrics;

OgiveStatus ogive_evaluate(const OgiveModel* model, const OgiveData* data,
                           const OgiveOptions* options, OgiveMetrics* metrics);
/// What `ogive evaluate` prints, which includes the confusion matrix.
OgiveStatus ogive_evaluation_report(const OgiveModel* model, const OgiveData* data,
                                    const OgiveOptions* options, int32_t format, char** text);

// Estimating a distribution's parameters

typedef struct OgiveEstimator OgiveEstimator;

/// NaN stands for a number that does not exist, and the notes say why.
typedef struct OgiveParameter {
  /// Such as "p(red)", "rate" or "covariance(age, height)".
  const char* name;
  /// The posterior's mode, its mean, and the credible interval.
  double maximum_likelihood, mode, mean, lower, upper;
} OgiveParameter;

typedef struct OgiveEstimates {
  int64_t count;
  const OgiveParameter* parameters;
  /// The posterior's family, such as "beta".
  const char* posterior;
  /// The weight of the rows that were used, and of those left out for a missing value.
  double weight, missing_weight, log_likelihood;
} OgiveEstimates;

/// From `x` and its weights, or from the columns of a table that the option "column" names.
OgiveStatus ogive_estimate(const OgiveData* data, const OgiveOptions* options,
                           OgiveEstimator** estimator);
/// The estimator of both estimators' rows.
OgiveStatus ogive_estimator_merge(const OgiveEstimator* first, const OgiveEstimator* second,
                                  OgiveEstimator** merged);
OgiveStatus ogive_estimator_results(const OgiveEstimator* estimator, OgiveEstimates* estimates);
/// What `ogive estimate` prints, which includes the posterior's own parameters.
OgiveStatus ogive_estimator_report(const OgiveEstimator* estimator, int32_t format, char** text);
/// Writes `count` draws from the posterior, row-major, with a column for each parameter.
OgiveStatus ogive_estimator_sample_posterior(const OgiveEstimator* estimator, int64_t count,
                                             int64_t seed, double* out, int64_t room);
/// Writes `count` new rows, as wide as the data. A multinomial row holds `trials` counts.
OgiveStatus ogive_estimator_sample(const OgiveEstimator* estimator, int64_t count, int64_t seed,
                                   int64_t trials, double* out, int64_t room);
void ogive_estimator_free(OgiveEstimator* estimator);

// The caller's own objective

/// The sum of `shard` over all rows and of `function`. Either may be NULL. Outside its domain, a
/// value may be NaN or minus infinity.
typedef struct OgiveObjective {
  int64_t parameters;
  /// Returns its value and writes its gradient. Called from one thread at a time.
  double (*function)(const double* point, double* gradient, void* user);
  int64_t rows;
  /// Returns the sum over rows `first` to `end - 1`, and adds their gradient to `gradient`.
  /// Called from several threads at once.
  double (*shard)(int64_t first, int64_t end, const double* point, double* gradient, void* user);
  /// A rough cost of one row, which sets the size of shards. 0 guesses it.
  double nanoseconds_per_row;
  void* user;
} OgiveObjective;

/// Climbs from `point` to a local maximum, which it writes there. `summary` may be NULL; its
/// objective is the negative of the maximum, and its text is valid until this thread's next call.
OgiveStatus ogive_maximize(const OgiveObjective* objective, const OgiveOptions* options,
                           double* point, OgiveSummary* summary);

#ifdef __cplusplus
}
#endif
