#include "engine/objectives/regression/diagonal_curvature.h"

#include <algorithm>
#include <cmath>

#include "engine/runtime/vector_algebra.h"

namespace ogive::regression {
namespace {

// Sums of the same curvatures in another order agree to this.
constexpr double kSameSum = 1e-11;

// Adjacent columns that are solved together: a field or a part of one, or columns in no field.
struct Run {
  Index begin;
  Index end;
  Index field;
};

// A field is a run of 0/1 columns whose curvatures add up to the intercept's.
std::vector<Run> find_fields(const kernels::Terms& terms, const Moments& moments) {
  const auto sum_of = [&](Index column) { return moments.sums[terms.at(0, column)]; };
  const double total = sum_of(terms.columns);
  std::vector<Run> fields;
  double sum = 0;
  for (Index begin = 0, column = 0; column < terms.columns; ++column) {
    const bool binary = sum_of(column) == moments.squares[terms.at(0, column)];
    sum += sum_of(column);
    while (binary && begin < column && sum > total * (1 + kSameSum)) sum -= sum_of(begin++);
    const bool complete = binary && std::abs(sum - total) <= total * kSameSum;
    if (complete) fields.push_back({begin, column + 1, std::ssize(fields)});
    if (complete || !binary) {
      begin = column + 1;
      sum = 0;
    }
  }
  return fields;
}

class DiagonalCurvature final : public Curvature {
 public:
  DiagonalCurvature(const Problem& problem, Moments moments)
      : problem_(problem), terms_(problem.terms), algebra_(problem.data.executor()) {
    if (problem.intercept && terms_.by_column) fields_ = find_fields(terms_, moments);
    means_ = std::move(moments.sums);
    inverses_ = std::move(moments.squares);
    const double intercept_l2 = problem.intercept ? problem.l2.back() : 0;
    for (Index k = 0; k < terms_.outputs; ++k) {
      const double total = intercept(means_, k) + intercept_l2;
      inverses_[terms_.at(k, terms_.columns)] = total > 0 ? 1 / total : 0;
    }
    // With fewer rows than columns, most directions curve far less than the diagonal says.
    const double discount = std::clamp(std::pow(static_cast<double>(problem.data.shape().rows) /
                                                    static_cast<double>(terms_.columns + 1),
                                                2),
                                       0.02, 1.0);
    gains_ = sum_by_field(true, [&](Index at, Index k, Index column, Index field) {
      const double sum = means_[at];
      const double squares = inverses_[at];
      means_[at] = sum * intercept(inverses_, k);
      double spread = field >= 0 ? squares : squares - sum * means_[at];

      spread =
          (field >= 0 ? 1 : discount) * std::max(spread, kSameSum * squares) + problem.l2[column];
      inverses_[at] = spread > 0 ? 1 / spread : 0;
      return sum * (problem.intercept ? problem.l2[column] : means_[at]) * inverses_[at];
    });
    for (Index at = 0; at < std::ssize(gains_); ++at) {
      const double inverse = intercept(inverses_, at % terms_.outputs);
      const double unexplained = (gains_[at] + intercept_l2) * inverse;
      if (problem.intercept) {
        gains_[at] = unexplained > kSameSum ? 1 / (unexplained * inverse) : 0;
      } else {
        gains_[at] = inverse > 0 ? -1 / (inverse + unexplained) : 0;
      }
    }
  }

  [[nodiscard]] Vector solve(ConstSpan gradient) const override {
    Vector step(gradient.begin(), gradient.end());
    solve_in_place(step);
    return step;
  }

  void solve_in_place(Vector& step) const override {
    Vector overlaps = sum_by_field(true, [&](Index at, Index k, Index /*column*/, Index /*field*/) {
      step[at] = inverses_[at] * (step[at] - means_[at] * intercept(step, k));
      return means_[at] * step[at];
    });
    const Index outputs = terms_.outputs;
    const Vector corrections =
        sum_by_field(!problem_.intercept, [&](Index at, Index k, Index, Index field) {
          const Index slot = (field + 1) * outputs + k;
          const double change = inverses_[at] * means_[at] * gains_[slot] * overlaps[slot];
          step[at] += change;
          return means_[at] * change;
        });
    for (Index k = 0; k < outputs && problem_.intercept; ++k) {
      double& own = step[terms_.at(k, terms_.columns)];
      own *= intercept(inverses_, k);
      for (Index slot = k; slot < std::ssize(overlaps); slot += outputs) {
        own -= overlaps[slot] + corrections[slot];
      }
    }
    if (problem_.sums_to_zero) centre_outputs(terms_, step, problem_.data.executor());
  }

  // With the intercepts at their best, the objective curves at least as much as the prior does.
  [[nodiscard]] double gap_bound(ConstSpan gradient) const override {
    // For the intercepts' share, which this only estimates.
    constexpr double kInterceptSlack = 10;
    const Vector sums = sum_by_field(true, [&](Index at, Index k, Index column, Index /*field*/) {
      const double slope = gradient[at] - means_[at] * intercept(gradient, k);
      return slope == 0 ? 0 : slope * slope / problem_.l2[column];
    });
    double twice = 0;
    for (const double sum : sums) twice += sum;
    for (Index k = 0; k < terms_.outputs; ++k) {
      twice += kInterceptSlack * std::pow(intercept(gradient, k), 2) * intercept(inverses_, k);
    }
    return twice / 2;
  }

 private:
  [[nodiscard]] double intercept(ConstSpan values, Index output) const {
    return values[terms_.outputs * terms_.columns + output];
  }

  // Calls `use(index, output, column, field)` for each weight, or only those in fields, and adds up
  // its results by field and output. Columns in no field come first, as field -1.
  template <class Use>
  Vector sum_by_field(bool all_columns, const Use& use) const {
    const Index outputs = terms_.outputs;
    const auto add_run = [&](Run run, Span sums) {
      double* const totals = &sums[(run.field + 1) * outputs];
      if (outputs == 1) {
        double sum = 0;
        for (Index column = run.begin; column < run.end; ++column) {
          sum += use(column, 0, column, run.field);
        }
        totals[0] += sum;
        return;
      }
      for (Index column = run.begin; column < run.end; ++column) {
        for (Index k = 0; k < outputs; ++k) {
          totals[k] += use(terms_.at(k, column), k, column, run.field);
        }
      }
    };
    const auto add_range = [&](Index begin, Index end, Span sums) {
      auto field = std::partition_point(fields_.begin(), fields_.end(),
                                        [&](const Run& run) { return run.end <= begin; });
      for (; field != fields_.end() && field->begin < end; ++field) {
        if (all_columns) add_run({begin, field->begin, -1}, sums);
        add_run({std::max(begin, field->begin), std::min(end, field->end), field->field}, sums);
        begin = field->end;
      }
      if (all_columns) add_run({begin, end, -1}, sums);
    };
    const Index columns = all_columns || !fields_.empty() ? terms_.columns : 0;
    return algebra_.over_ranges(columns, 4 * outputs, (std::ssize(fields_) + 1) * outputs,
                                add_range);
  }

  const Problem& problem_;
  kernels::Terms terms_;
  VectorAlgebra algebra_;
  std::vector<Run> fields_;
  Vector means_;
  Vector inverses_;
  /// For each field and output, the factor of the rank-one term of the inverse. With no intercept
  /// to take up the columns' means, they make such a term over all the columns.
  Vector gains_;
};

}  // namespace

std::shared_ptr<const Curvature> diagonal_curvature(const Problem& problem, Moments moments) {
  return std::make_shared<DiagonalCurvature>(problem, std::move(moments));
}

}  // namespace ogive::regression
