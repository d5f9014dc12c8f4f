#include <hwy/targets.h>

#include "kernels/class_positions.h"
#include "kernels/class_scatter.h"
#include "kernels/gaussian_scores.h"
#include "kernels/transpose.h"
#include "tests/bayes/samples.h"

namespace ogive::samples {
namespace {

using namespace kernels;

void on_every_instruction_set(const std::function<void(Index columns)>& check) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    hwy::GetChosenTarget().Update(target);
    for (const Index columns : {1, 3, 4, 8, 13, 28}) {
      SCOPED_TRACE(testing::Message() << hwy::TargetName(target) << ", columns " << columns);
      check(columns);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
  hwy::GetChosenTarget().Update(hwy::SupportedTargets());
}

// Rows of three classes in both precisions, followed by numbers that must not count.
struct Tile {
  static constexpr Index kRows = 237;
  Rows rows;
  std::vector<float> floats;
  std::vector<std::int32_t> classes;
  Vector weights;

  explicit Tile(Rows given) : rows(std::move(given)), classes(rows.y.begin(), rows.y.end()) {
    for (Index row = 0; row < kRows; ++row) weights.push_back(static_cast<double>(row % 4) / 2);
    rows.x.resize(rows.x.size() + kPadding, kNan);
    floats.assign(rows.x.begin(), rows.x.end());
  }
  [[nodiscard]] std::array<ClassRows, 2> forms() const {
    return {{{MatrixView::row_major(rows.x.data(), kRows, rows.columns), classes.data(),
              weights.data()},
             {MatrixView::row_major(floats.data(), kRows, rows.columns), classes.data(),
              weights.data()}}};
  }
  [[nodiscard]] double sum(Index k, Index column,
                           const std::function<long double(long double)>& term) const {
    long double total = 0;
    for (Index row = 0; row < kRows; ++row) {
      const double value = rows.x[row * rows.columns + column];
      if (classes[row] == k && !std::isnan(value)) total += weights[row] * term(value);
    }
    return static_cast<double>(total);
  }
};

TEST(BayesKernels, AddMomentsByClass) {
  on_every_instruction_set([](Index columns) {
    for (const bool gaps : {false, true}) {
      const Tile tile(with_gaps(correlated_rows(Tile::kRows, columns, 3), gaps ? 0.2 : 0));
      const Index run = padded_columns(columns);
      for (const ClassRows& form : tile.forms()) {
        Vector moments(run * moment_runs * 3);
        for (Index k = 0; k < 3; ++k) std::fill_n(&moments[k * moment_runs * run], run, 0.3);
        (gaps ? add_observed_moments : add_moments)(form, moments.data());
        for (Index at = 0; at < 3 * columns; ++at) {
          const Index k = at / columns, column = at % columns;
          const double* got = &moments[k * moment_runs * run + column];
          EXPECT_NEAR(got[sum_run * run], tile.sum(k, column, [](auto x) { return x - 0.3; }),
                      1e-13);
          EXPECT_NEAR(got[square_run * run],
                      tile.sum(k, column, [](auto x) { return (x - 0.3) * (x - 0.3); }), 1e-12);
          EXPECT_EQ(got[weight_run * run], gaps ? tile.sum(k, column, [](auto) { return 1; }) : 0);
        }
      }
    }
  });
}

TEST(BayesKernels, AddScatterByClass) {
  on_every_instruction_set([](Index columns) {
    const Tile tile(correlated_rows(Tile::kRows, columns, 3));
    const ScatterLayout layout(columns);
    for (const ClassRows& form : tile.forms()) {
      Vector all(3 * layout.size);
      std::fill_n(&all[layout.size + layout.centre], columns, 0.3);
      add_scatter(form, all.data());
      double* second = &all[layout.size];
      finish_scatter(columns, second);
      for (Index i = 0; i < columns; ++i) {
        EXPECT_NEAR(second[layout.sums + i], tile.sum(1, i, [](auto x) { return x - 0.3; }), 1e-13);
        for (Index j = i; j < columns; ++j) {
          long double expected = 0;
          for (Index row = 0; row < Tile::kRows; ++row) {
            const double* x = &tile.rows.x[row * columns];
            if (tile.classes[row] == 1)
              expected += tile.weights[row] * (x[i] - 0.3L) * (x[j] - 0.3L);
          }
          EXPECT_NEAR(second[layout.products + i * layout.run + j], expected, 1e-12);
        }
      }
    }
  });
}

TEST(BayesKernels, AddAndScreenCounts) {
  on_every_instruction_set([](Index columns) {
    const Tile tile(correlated_rows(Tile::kRows, columns, 3));
    const Index run = padded_columns(columns);
    for (const ClassRows& form : tile.forms()) {
      Vector above(3 * run), positive(3 * run), read(Tile::kRows * columns);
      EXPECT_TRUE(add_counts(form, {true, true, 0.5}, above.data()));
      EXPECT_FALSE(add_counts(form, {}, positive.data()));
      for (Index at = 0; at < 3 * columns; ++at) {
        const Index k = at / columns, column = at % columns;
        EXPECT_EQ(above[k * run + column], tile.sum(k, column, [](auto x) { return x > 0.5; }));
        EXPECT_EQ(positive[k * run + column],
                  tile.sum(k, column, [](auto x) { return x > 0 ? x : 0; }));
      }
      const Index count = std::ssize(read);
      EXPECT_TRUE(
          screen_counts(form.rows.type, form.rows.values, count, {true, true, 0.5}, read.data()));
      for (Index at = 0; at < count; ++at) EXPECT_EQ(read[at], tile.rows.x[at] > 0.5);
      EXPECT_TRUE(screen_counts(Type::float64, read.data(), count, {.binary = true}, nullptr));
      read.back() = 2;
      EXPECT_FALSE(screen_counts(Type::float64, read.data(), count, {.binary = true}, nullptr));
      EXPECT_TRUE(screen_counts(Type::float64, read.data(), count, {}, nullptr));
      read.front() = HUGE_VAL;
      EXPECT_FALSE(screen_counts(Type::float64, read.data(), count, {}, nullptr));
    }
  });
}

TEST(BayesKernels, FindClasses) {
  on_every_instruction_set([](Index /*columns*/) {
    const Vector classes = {-1, 2.5, 7};
    Vector labels = {7, -1, 7, 2.5, 7, 7, -1, 7};
    std::vector<std::int32_t> positions(8);
    Vector totals(3);
    EXPECT_TRUE(find_classes(labels.data(), 8, classes, positions.data(), totals.data()));
    EXPECT_THAT(positions, testing::ElementsAre(2, 0, 2, 1, 2, 2, 0, 2));
    EXPECT_THAT(totals, testing::ElementsAre(2, 1, 5));
    labels[5] = kNan;
    EXPECT_FALSE(find_classes(labels.data(), 8, classes, positions.data(), totals.data()));
  });
}

TEST(BayesKernels, Transpose) {
  on_every_instruction_set([](Index columns) {
    const Tile tile(correlated_rows(Tile::kRows, columns, 3));
    for (const ClassRows& form : tile.forms()) {
      Vector out(columns * 240, -1);
      transpose(form.rows, 0, out.data(), 240);
      for (Index at = 0; at < std::ssize(out); ++at) {
        EXPECT_EQ(out[at],
                  at % 240 < Tile::kRows ? tile.rows.x[at % 240 * columns + at / 240] : -1);
      }
    }
  });
}

TEST(BayesKernels, GaussianScores) {
  on_every_instruction_set([](Index columns) {
    Vector panel = correlated_rows(columns, kPanelRows, 2).x;
    const Vector means = correlated_rows(1, columns, 2, 2).x;
    const Vector scales = correlated_rows(1, columns, 2, 3).x;
    Vector whitening = correlated_rows(columns, columns, 2, 4).x;
    for (Index at = 0; at < columns * columns; ++at) whitening[at] *= at % columns <= at / columns;
    whitening.resize(round_up(columns, kWhiteningRows) * columns);
    Vector diagonal(kPanelRows, 1), full(kPanelRows, 1), marginal(kPanelRows, 1),
        scratch(panel.size());
    EXPECT_TRUE(all_finite(panel.data(), columns));
    add_diagonal_scores(panel.data(), columns, means.data(), scales.data(), nullptr,
                        diagonal.data());
    add_whitened_scores(panel.data(), columns, means.data(), whitening.data(), scratch.data(),
                        full.data());
    Vector gappy = with_gaps({1, panel}, 0.3).x;
    EXPECT_FALSE(all_finite(gappy.data(), columns));
    add_diagonal_scores(gappy.data(), columns, means.data(), scales.data(), means.data(),
                        marginal.data());
    for (Index row = 0; row < kPanelRows; ++row) {
      long double expected_diagonal = 1, expected_full = 1, expected_marginal = 1;
      for (Index i = 0; i < columns; ++i) {
        const auto gap = [&](Index j) {
          return static_cast<long double>(panel[j * kPanelRows + row]) - means[j];
        };
        const long double term = std::pow(gap(i) * scales[i], 2) / 2;
        expected_diagonal -= term;
        expected_marginal += std::isnan(gappy[i * kPanelRows + row]) ? 0 : means[i] - term;
        long double white = 0;
        for (Index j = 0; j <= i; ++j) white += whitening[i * columns + j] * gap(j);
        expected_full -= white * white / 2;
      }
      EXPECT_NEAR(diagonal[row], expected_diagonal, 1e-12);
      EXPECT_NEAR(marginal[row], expected_marginal, 1e-12);
      EXPECT_NEAR(full[row], expected_full, 1e-11);
    }
    panel.back() = -HUGE_VAL;
    EXPECT_FALSE(all_finite(panel.data(), columns));
  });
}

}  // namespace
}  // namespace ogive::samples
