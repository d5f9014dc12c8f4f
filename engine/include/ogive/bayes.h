// Bayes classifiers: P(class | x) is proportional to P(class) P(x | class). NaN is a missing value.
#pragma once

#include <ogive/bayes_options.h>
#include <ogive/errors.h>
#include <ogive/fit.h>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ogive {

/// A value that its column's distribution cannot have, with its place for a front to name.
class BadValue : public InputError {
 public:
  BadValue(Index bad_row, Index bad_column, std::string what_is_wrong);

  Index row;
  Index column;
  std::string problem;
};

/// How sufficient statistics are arranged. It can only grow as rows are added.
struct BayesLayout {
  /// One for each column; never `automatic`.
  std::vector<Distribution> distributions = {};
  /// One for each column: its number of levels if it is categorical, outside a joint table; or 0.
  std::vector<Index> levels = {};
  /// Joint: the combinations seen, one row each, in rising order with NaN last.
  std::vector<double> combinations = {};
  /// Full covariance: whether there are counts for each pair of columns, as missing values need.
  bool pairwise = false;

  [[nodiscard]] Index columns() const { return static_cast<Index>(distributions.size()); }
};

/// All that a model is. Restoring it gives the same bits, and a model that can be updated further.
struct BayesState {
  /// `classes` is filled in.
  BayesOptions options = {};
  BayesLayout layout = {};
  /// Each class's weight, and then the sufficient statistics of each distribution in use.
  std::vector<double> statistics = {};
  /// With `auto_shrinkage`: that of each class, and then that of all rows together.
  std::vector<double> shrinkages = {};
  /// Where a solver ended, relative to the closed form. Empty for the closed form itself.
  std::vector<double> displacement = {};
  /// Whether a discriminative fit found no optimum in reach, and so kept its weak prior.
  bool held = false;
};

/// Something that was done to keep a model usable, such as shrinking a singular covariance.
struct BayesNote {
  /// A sentence. Where `columns` or `classes` is not empty, it reads on into their names.
  std::string text;
  std::vector<Index> columns = {};
  /// Positions among the sorted classes.
  std::vector<Index> classes = {};
};

/// What a prediction met that training had not.
struct BayesSurprises {
  /// Cells with a value that no class can have, such as a new level. They count as missing.
  Index unseen_values = 0;
  /// Rows with probability 0 in every class. They get the class priors.
  Index impossible_rows = 0;
};

/// One distribution's numbers for each class. Each matrix is row-major, with one row a class.
struct ClassParameters {
  /// The columns that have the distribution.
  std::vector<Index> columns = {};
  /// Entries in a row of the matrices below: one a column, or, if categorical, one a level of
  /// each column in turn.
  Index width = 0;
  /// All but Gaussian and uniform: weighted sums of the values, or weights of the levels.
  std::vector<double> counts = {};
  /// Bernoulli (of a 1), categorical and multinomial.
  std::vector<double> log_probabilities = {};
  /// Gaussian, exponential and Poisson.
  std::vector<double> means = {};
  /// Gaussian, with the floor and any shrinkage.
  std::vector<double> variances = {};
  /// Gaussian, diagonal: what the floor added to each column. One row.
  std::vector<double> floors = {};
  /// Gaussian, full: `width` x `width` for each class, or just once if shared.
  std::vector<double> covariances = {};
  /// Shaped as `covariances`: lower triangular W, where W'W is the inverse of the covariance. A
  /// column that the model leaves out as redundant has a row and a column of zeros.
  std::vector<double> whitenings = {};
  /// Uniform.
  std::vector<double> lower = {};
  std::vector<double> upper = {};
};

/// Directions in the space of the columns, in falling order of variance.
struct Axes {
  std::vector<double> centre = {};
  /// Row-major: one row for each column, and one column for each axis.
  std::vector<double> directions = {};
  std::vector<double> variances = {};
};

/// The spread between classes that discriminant axes maximise.
enum class BetweenClasses : std::uint8_t {
  means,              ///< The covariance of the class means, under the class priors.
  total_minus_within  ///< scikit-learn's `eigen`. The same, unless shrunk or given priors.
};

/// Immutable, cheap to copy, and safe to use from many threads.
class BayesModel {
 public:
  /// Throws `InputError` or `OptionError` if the state is not one that a fit could have made.
  explicit BayesModel(BayesState state);

  [[nodiscard]] const BayesState& state() const;
  [[nodiscard]] const std::vector<double>& classes() const { return state().options.classes; }
  [[nodiscard]] Index class_count() const { return static_cast<Index>(classes().size()); }
  [[nodiscard]] Index columns() const { return state().layout.columns(); }
  /// The total weight of each class's rows.
  [[nodiscard]] std::vector<double> class_weights() const;
  [[nodiscard]] std::vector<double> class_priors() const;
  /// Empty if no column has the distribution, and in a joint model.
  [[nodiscard]] ClassParameters parameters(Distribution distribution) const;
  [[nodiscard]] const std::vector<BayesNote>& notes() const;
  /// Of the training rows, without its constants: what a generative fit maximises. The summary of
  /// a closed form has no objective (NaN), to save this work.
  [[nodiscard]] double log_posterior() const;
  /// A double, because that of a joint table can pass any integer.
  [[nodiscard]] double free_parameters() const;
  /// "linear", "quadratic" or "arbitrary". A categorical column is linear in its indicators.
  [[nodiscard]] std::string_view boundary() const;
  /// Where the boundary is linear and no weight is infinite: weights that give the same
  /// probabilities on complete rows, shaped as a logistic model's. A categorical column becomes,
  /// in its place, one indicator for each level; a binarized column is its 0 or 1. Beyond two
  /// classes, Gaussian weights are `centred` on the mean under the class priors, or on 0.
  [[nodiscard]] std::optional<Coefficients> linear_weights(bool centred = true) const;

  /// Shared full covariance: Fisher's axes, scaled to unit variance within classes, with the
  /// variance between classes along each. There is one for each column that is not redundant.
  [[nodiscard]] Axes discriminant_axes(BetweenClasses between = BetweenClasses::means) const;
  /// Full covariance: the unit eigenvectors and the eigenvalues of one class's.
  [[nodiscard]] Axes principal_axes(Index class_position) const;

  /// log P(class) + log P(x | class), without the factorials of counts. One column for each class.
  BayesSurprises write_joint_log_probabilities(const MatrixView& x, OutputView out,
                                               const RuntimeOptions& runtime = {}) const;
  BayesSurprises write_probabilities(const MatrixView& x, OutputView out,
                                     const RuntimeOptions& runtime = {}) const;
  BayesSurprises write_log_probabilities(const MatrixView& x, OutputView out,
                                         const RuntimeOptions& runtime = {}) const;
  /// Each row's most likely class, as a position in `classes()`. A tie goes to the first.
  BayesSurprises write_class_positions(const MatrixView& x, std::span<Index> out,
                                       const RuntimeOptions& runtime = {}) const;

  /// Each row's most likely label.
  [[nodiscard]] std::vector<double> predict(const MatrixView& x,
                                            const RuntimeOptions& runtime = {}) const;

  template <class Matrix = EigenMatrix>
  [[nodiscard]] Matrix probabilities(const MatrixView& x,
                                     const RuntimeOptions& runtime = {}) const {
    return filled_matrix<Matrix>(x.rows, class_count(),
                                 [&](OutputView out) { write_probabilities(x, out, runtime); });
  }

  /// The model of the rows so far and these too, whose labels must be among `classes()`. A
  /// discriminative model and one with `auto_shrinkage` need all rows at once: `OptionError`.
  [[nodiscard]] BayesModel updated(const MatrixView& x, const MatrixView& y,
                                   const MatrixView& row_weights = {},
                                   const RuntimeOptions& runtime = {}) const;
  /// The model of both models' rows, with this one's options and the classes of both.
  [[nodiscard]] BayesModel merged(const BayesModel& other) const;

 private:
  struct Parts;
  std::shared_ptr<const Parts> parts_;
};

/// Fits in closed form, in one pass. With a solver other than `automatic`, that solver then finds
/// the same optimum from a start away from it. `y` holds any numeric labels, and row weights are
/// frequencies. Throws `InputError` or `OptionError`.
Fit<BayesModel> fit_bayes(const MatrixView& x, const MatrixView& y,
                          const BayesOptions& options = {}, const MatrixView& row_weights = {},
                          const SolverOptions& solver = {});

}  // namespace ogive
