// The sweep and the Gram matrix against plain long-double sums, in every layout, on awkward sizes.
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "engine/runtime/buffer.h"
#include "engine/runtime/random.h"
#include "kernels/fused_sweep.h"
#include "kernels/gram.h"
#include "kernels/sweep.h"
#include "tests/kernels/every_target.h"

namespace ogive::kernels {
namespace {

Vector random_vector(Random& random, Index count) {
  Vector values(count);
  for (double& value : values) value = 2 * random.uniform() - 1;
  return values;
}

// A matrix, the centred values that it stands for, and some of its rows.
struct Case {
  MatrixView view;
  const double* centre = nullptr;
  RowSet rows;
  std::function<long double(Index row, Index column)> centred;
};

template <class T>
void for_each_dense_form(Index rows, Index columns, Random& random,
                         const std::function<void(Case)>& check) {
  const Vector centre = random_vector(random, columns);
  const std::pair<Index, Index> strides[] = {{columns, 1},     {columns + 3, 1}, {1, rows},
                                             {2 * columns, 2}, {3, 3 * rows},    {-columns, 1}};
  for (const auto& stride : strides) {
    // No larger than it must be, so that a sanitizer sees any read past the end.
    const Index span = (rows - 1) * std::abs(stride.first);
    const Vector numbers = random_vector(random, span + (columns - 1) * stride.second + 1);
    const std::vector<T> values(numbers.begin(), numbers.end());
    const T* const first = values.data() + (stride.first < 0 ? span : 0);
    check({MatrixView::strided(first, rows, columns, stride.first, stride.second),
           centre.data(),
           {},
           [&](Index row, Index column) {
             return first[row * stride.first + column * stride.second] -
                    static_cast<long double>(centre[column]);
           }});
  }
}

template <class T, class Position>
void for_each_sparse_form(Index rows, Index columns, Random& random,
                          const std::function<void(Case)>& check) {
  for (const int form : {0, 1, 2}) {
    const bool ones = form == 1;
    const Vector centre = random_vector(random, form == 2 ? columns : 0);
    std::vector<T> values;
    std::vector<Position> indices;
    std::vector<Position> starts = {0};
    std::vector<long double> dense(rows * columns);
    std::vector<Index> order(columns);
    std::iota(order.begin(), order.end(), 0);
    for (Index row = 0; row < rows; ++row) {
      if (row > rows / 2) random.shuffle(order);
      const double density = row % 7 == 3 ? 0 : random.uniform();
      for (const Index column : order) {
        if (random.uniform() >= density) continue;
        values.push_back(ones ? 1 : static_cast<T>(random.uniform() - 0.5));
        indices.push_back(static_cast<Position>(column));
        dense[row * columns + column] = values.back() - (form == 2 ? centre[column] : 0.0L);
      }
      starts.push_back(static_cast<Position>(values.size()));
    }
    check({MatrixView::sparse(ones ? nullptr : values.data(), indices.data(), starts.data(), rows,
                              columns),
           form == 2 ? centre.data() : nullptr,
           {},
           [&](Index row, Index column) { return dense[row * columns + column]; }});
  }
}

void for_each_case(const std::function<void(const Case&, Random&)>& check) {
  const std::pair<Index, Index> shapes[] = {{1, 1},   {2, 9},   {7, 3},    {9, 8},   {33, 4},
                                            {67, 15}, {131, 7}, {270, 29}, {35, 50}, {6, 261}};
  Random random(1);
  for (const auto& shape : shapes) {
    const Index rows = shape.first;
    const auto with_rows = [&](Case given) {
      SCOPED_TRACE(::testing::Message()
                   << rows << " x " << shape.second << ", strides " << given.view.row_stride << ' '
                   << given.view.column_stride);
      std::vector<Index> picks(rows / 2 + 1);
      for (Index& pick : picks) pick = random.below(rows);
      for (const RowSet chosen :
           {RowSet{rows / 8, rows - rows / 8}, RowSet{0, std::ssize(picks), picks.data()}}) {
        given.rows = chosen;
        check(given, random);
      }
    };
    for_each_dense_form<double>(rows, shape.second, random, with_rows);
    for_each_dense_form<float>(rows, shape.second, random, with_rows);
    for_each_sparse_form<double, std::int32_t>(rows, shape.second, random, with_rows);
    for_each_sparse_form<float, std::int64_t>(rows, shape.second, random, with_rows);
  }
}

// The largest error of a sweep's scores and totals.
double sweep_error(const Case& data, Random& random, Index outputs, Index sums, Index squares) {
  const Index columns = data.view.columns;
  const Terms terms{outputs, columns, data.view.is_sparse() && random.below(4) > 0};
  const Vector parameters = random_vector(random, terms.size());
  const Vector square_weights = random_vector(random, columns);
  Sweep job{data.view,
            data.centre,
            terms,
            parameters.data(),
            parameters.data() + outputs * columns,
            squares > 0 ? square_weights.data() : nullptr,
            sums,
            squares};
  Vector totals(job.total_terms().size(), 1);
  std::vector<long double> expected(totals.size(), 1);
  job.totals = totals.data();
  Buffer<double> scratch(sweep_scratch(job), NAN);
  long double error = 0;
  Index seen = 0;
  sweep(job, data.rows, scratch.data(), [&](const Block& block) {
    for (Index position = 0; position < block.rows.count; ++position) {
      const Index row = data.rows[seen++];
      error += block.rows[position] == row ? 0 : 1;
      for (Index k = 0; k < outputs + (squares > 0 ? 1 : 0); ++k) {
        long double score = k < outputs ? parameters[terms.at(k, columns)] : 0;
        for (Index column = 0; column < columns; ++column) {
          const long double z = data.centred(row, column);
          score +=
              k < outputs ? parameters[terms.at(k, column)] * z : square_weights[column] * z * z;
        }
        error = std::max(std::abs(block.scores[k * kBlockStride + position] - score), error);
      }
      for (Index k = 0; k < sums + squares; ++k) {
        const double factor = block.factors[k * kBlockStride + position] = random.uniform() - 0.5;
        for (Index column = 0; column <= columns; ++column) {
          const long double z = column < columns ? data.centred(row, column) : 1;
          expected[job.total_terms().at(k, column)] += factor * (k < sums ? z : z * z);
        }
      }
      if (std::isnan(error)) error = INFINITY;
    }
  });
  for (std::size_t at = 0; at < totals.size(); ++at) {
    error =
        std::isnan(totals[at]) ? INFINITY : std::max(error, std::abs(totals[at] - expected[at]));
  }
  return seen == data.rows.count ? static_cast<double>(error) : INFINITY;
}

double gram_error(const Case& data, Random& random, bool floats, bool subset, Index matrices = 2) {
  std::vector<Index> chosen;
  for (Index column = 0; column < data.view.columns; ++column) {
    if (!subset || column == 0 || random.below(2) == 0) chosen.push_back(column);
  }
  Vector weights = random_vector(random, matrices * data.rows.count);
  // A lone matrix whose weights are not negative has a kernel of its own.
  for (double& weight : weights) weight = matrices == 1 ? std::abs(weight) : weight;
  Vector scales(chosen.size() + 1);
  for (double& scale : scales) scale = std::exp(8 * random.uniform() - 4);
  Gram job{data.view,          data.centre,         subset ? chosen.data() : nullptr,
           std::ssize(chosen), random.below(4) > 0, floats ? scales.data() : nullptr,
           matrices,           weights.data(),      data.rows.count};
  const Index stride = gram_stride(job.terms());
  Vector totals(2 * stride * stride, 1);
  job.totals = totals.data();
  Buffer<double> scratch(gram_scratch(job), NAN);
  add_gram(job, data.rows, scratch.data());

  std::vector<long double> expected(totals.size(), 1);
  std::vector<long double> z(chosen.size() + 1, 1);
  for (Index position = 0; position < data.rows.count; ++position) {
    for (Index a = 0; a < job.columns(); ++a) z[a] = data.centred(data.rows[position], chosen[a]);
    for (Index m = 0; m < matrices; ++m) {
      for (Index a = 0; a < job.terms(); ++a) {
        const long double factor = weights[m * data.rows.count + position] * z[a];
        for (Index b = a; b < job.terms(); ++b)
          expected[(m * stride + a) * stride + b] += factor * z[b];
      }
    }
  }
  long double error = 0;
  for (Index at = 0; at < std::ssize(totals); ++at) {
    if (at % stride < at / stride % stride || at % stride >= job.terms()) continue;
    error =
        std::isnan(totals[at]) ? INFINITY : std::max(error, std::abs(totals[at] - expected[at]));
  }
  return static_cast<double>(error);
}

OGIVE_ON_EVERY_TARGET(Products);

TEST_P(Products, SweepMatchesPlainSums) {
  const std::array<Index, 3> jobs[] = {{1, 1, 0}, {1, 2, 1}, {2, 1, 0},  {1, 0, 0},
                                       {0, 3, 0}, {4, 4, 4}, {11, 13, 2}};
  for_each_case([&](const Case& data, Random& random) {
    for (const auto& job : jobs) {
      ASSERT_LT(sweep_error(data, random, job[0], job[1], job[2]), 1e-13) << job[0] << job[1];
    }
  });
}

// With so many columns, the kernel looks ahead in the indices to fetch weights.
TEST_P(Products, UnusedSparseColumnsChangeNothing) {
  constexpr Index kUsed = 40;
  constexpr Index kAll = 150'000;
  Random random(2);
  const Vector weights = random_vector(random, 5 * kAll);
  for_each_sparse_form<double, std::int32_t>(300, kUsed, random, [&](const Case& data) {
    for (const Index outputs : {1, 5}) {
      const auto totals_with = [&](Index columns) {
        Sweep job{.features = data.view,
                  .scores = {outputs, columns, true},
                  .weights = weights.data(),
                  .intercepts = weights.data(),
                  .sums = outputs};
        job.features.columns = columns;
        Vector totals(job.total_terms().size());
        job.totals = totals.data();
        Buffer<double> scratch(sweep_scratch(job));
        sweep(job, {0, data.view.rows}, scratch.data(), [&](const Block& block) {
          std::copy_n(block.scores, outputs * kBlockStride, block.factors);
        });
        totals.resize(outputs * kUsed);
        return totals;
      };
      EXPECT_EQ(totals_with(kAll), totals_with(kUsed));
    }
  });
}

TEST_P(Products, GramMatchesPlainSums) {
  for_each_case([&](const Case& data, Random& random) {
    ASSERT_LT(gram_error(data, random, false, false), 2e-13);
    ASSERT_LT(gram_error(data, random, false, true), 2e-13);
    ASSERT_LT(gram_error(data, random, false, false, 1), 2e-13);
    ASSERT_LT(gram_error(data, random, false, true, 1), 2e-13);
    ASSERT_LT(gram_error(data, random, true, random.below(2) == 0), 1e-4);
  });
}

// The largest error of a fused sweep's loss, totals, curvatures and squared scores.
double fused_error(const Case& data, Random& random, bool squared, bool weighted) {
  const Index columns = data.view.columns;
  const Vector parameters = random_vector(random, columns + 1);
  const Vector targets = random_vector(random, data.view.rows);
  const Vector weights = random_vector(random, data.view.rows);
  Vector totals(columns + 1);
  const Sweep job{data.view,
                  data.centre,
                  {1, columns},
                  parameters.data(),
                  &parameters[columns],
                  weighted ? parameters.data() : nullptr,
                  1,
                  0,
                  totals.data()};
  if (!can_fuse(job, data.rows)) return NAN;
  Buffer<double> scratch(fused_scratch(job), NAN);
  Vector curvatures(kBlockRows);
  std::vector<long double> expected(columns + 2);
  long double error = 0;
  const auto prepare = [&](const Block& block) {
    return LossBlock{kBlockRows,
                     1,
                     true,
                     block.scores,
                     &targets[block.rows.first],
                     nullptr,
                     weighted ? &weights[block.rows.first] : nullptr,
                     block.factors,
                     curvatures.data()};
  };
  const auto inspect = [&](const Block& block) {
    for (Index at = 0, row = block.rows.first; at < kBlockRows; ++at, ++row) {
      long double score = parameters[columns];
      long double squares = 0;
      for (Index column = 0; column < columns; ++column) {
        score += parameters[column] * data.centred(row, column);
        squares += parameters[column] * std::pow(data.centred(row, column), 2);
      }
      const long double weight = weighted ? weights[row] : 1;
      const long double fitted = squared ? score : 1 / (1 + std::exp(-score));
      error += std::abs(curvatures[at] - weight * (squared ? 1 : fitted * (1 - fitted)));
      if (weighted) error += std::abs(block.scores[kBlockStride + at] - squares);
      for (Index column = 0; column <= columns; ++column) {
        expected[column] +=
            weight * (fitted - targets[row]) * (column < columns ? data.centred(row, column) : 1);
      }
      expected.back() += weight * (squared ? std::pow(score - targets[row], 2) / 2
                                           : std::log1p(std::exp(score)) - targets[row] * score);
    }
  };
  const double loss = fused_sweep(job, data.rows, squared, scratch.data(), prepare, inspect);
  error += std::abs(loss - expected.back());
  for (Index column = 0; column <= columns; ++column)
    error += std::abs(totals[column] - expected[column]);
  return std::isnan(error) || expected.back() == 0 ? INFINITY : static_cast<double>(error);
}

TEST_P(Products, FusedSweepMatchesPlainSums) {
  Random random(4);
  int fused = 0;
  const auto check = [&](Case data) {
    data.rows = {3, 3 * kBlockRows};
    for (int form = 0; form < 4; ++form) {
      const double error = fused_error(data, random, form % 2 == 0, form >= 2);
      if (std::isnan(error)) continue;
      EXPECT_LT(error, 1e-10) << data.view.columns << ' ' << data.view.row_stride << ' ' << form;
      ++fused;
    }
  };
  for (const Index columns : {1, 3, 8, 13, 28}) {
    for_each_dense_form<double>(3 * kBlockRows + 3, columns, random, check);
    for_each_dense_form<float>(3 * kBlockRows + 3, columns, random, check);
  }
  EXPECT_GE(fused, 4 * 2 * 11);
}

TEST_P(Products, ANonFiniteFeatureShowsInItsScoreUnderAWeightOfZero) {
  for (const Index columns : {1, 5, 13}) {
    for (Index at = 0; at < 11 * columns; ++at) {
      Vector values(11 * columns, 1);
      values[at] = at % 2 == 0 ? NAN : INFINITY;
      const Vector zeros(columns + 1);
      for (const bool by_rows : {true, false}) {
        const Sweep job{by_rows ? MatrixView::row_major(values.data(), 11, columns)
                                : MatrixView::column_major(values.data(), 11, columns),
                        nullptr,
                        {1, columns},
                        zeros.data(),
                        zeros.data()};
        Buffer<double> scratch(sweep_scratch(job));
        sweep(job, {0, 11}, scratch.data(), [&](const Block& block) {
          for (Index row = 0; row < 11; ++row) {
            EXPECT_EQ(std::isnan(block.scores[row]), row == (by_rows ? at / columns : at % 11));
          }
        });
      }
    }
  }
}

}  // namespace
}  // namespace ogive::kernels
