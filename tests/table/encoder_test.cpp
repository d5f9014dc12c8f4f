// Applying an encoding, to the training table and to others.
#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "tests/table/fixtures.h"

namespace ogive::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsNan;

constexpr std::string_view kTable = "x,c,y\n1,b,no\n,a,yes\n5,,yes\n";

TEST(Encoder, OneHotForm) {
  const Trained trained = train(kTable);
  EXPECT_EQ(trained.terms(), (Strings{"x", "x (missing)", "c=a", "c=b", "c=(missing)"}));
  EXPECT_EQ(trained.x(), (Matrix{{1, 0, 0, 1, 0}, {3, 1, 1, 0, 0}, {5, 0, 0, 0, 1}}));
  EXPECT_EQ(trained.encoder.indicator_columns(), (std::vector{false, true, true, true, true}));
  const EncodedTable unseen = trained.apply("x,c\n2,z\n");
  EXPECT_EQ(rows_of(unseen.x), (Matrix{{2, 0, 0, 0, 0}}));
  EXPECT_THAT(joined(unseen.notes), HasSubstr("1 unseen level in \"c\""));
}

TEST(Encoder, BaselineForm) {
  const Trained trained = train(kTable, label("y"), {.form = Form::baseline});
  EXPECT_EQ(trained.terms(), (Strings{"x", "x (missing)", "c=b", "c=(missing)"}));
  EXPECT_EQ(trained.x(), (Matrix{{1, 0, 1, 0}, {3, 1, 0, 0}, {5, 0, 0, 1}}));
  EXPECT_EQ(train("c,y\na,0\na,1\n", label("y"), {.form = Form::baseline}).x(), Matrix(2));
}

TEST(Encoder, CodesForm) {
  const Trained trained = train(kTable, label("y"), {.form = Form::codes});
  EXPECT_THAT(trained.x(),
              ElementsAre(ElementsAre(1, 1), ElementsAre(IsNan(), 0), ElementsAre(5, IsNan())));
  EXPECT_EQ(trained.encoder.blocks().at(1).levels, 2);
  EXPECT_THAT(rows_of(trained.apply("x,c\n2,z\n").x), ElementsAre(ElementsAre(2, IsNan())));
}

TEST(Encoder, AGapThatTrainingLackedTakesTheMean) {
  EXPECT_EQ(rows_of(train("a,b,y\n1,0,0\n3,0,1\n").apply("a,b\n,7\n").x), (Matrix{{2, 7}}));
}

TEST(Encoder, ManyLevelsMakeASparseMatrix) {
  const Trained trained = train(lines(
      "x,c,y\n", 600, [](int i) { return fmt::format("{},c{:03},{}", i % 5, i % 200, i % 2); }));
  ASSERT_TRUE(trained.data.x.is_sparse());
  Matrix expected(600, std::vector<double>(201));
  for (int i = 0; i < 600; ++i) {
    expected[i][0] = i % 5;
    expected[i][1 + i % 200] = 1;
  }
  EXPECT_TRUE(trained.x() == expected);
}

TEST(Encoder, CountsWords) {
  const Trained trained = train("t,y\n\"Don't go, GO £5\",0\nStraße\u00A0STRASSE 3.5,1\n,1\n",
                                {.labels = {"y"}, .text = {"t"}});
  EXPECT_EQ(trained.terms(),
            (Strings{"t:,", "t:3.5", "t:5", "t:don't", "t:go", "t:strasse", "t:£"}));
  EXPECT_EQ(trained.x(),
            (Matrix{{1, 0, 1, 1, 2, 0, 1}, {0, 1, 0, 0, 0, 2, 0}, {0, 0, 0, 0, 0, 0, 0}}));
  EXPECT_EQ(rows_of(trained.apply("DON’T\n").x), (Matrix{{0, 0, 0, 1, 0, 0, 0}}));
  // Lines of text alone are not split at their commas or spaces.
  EXPECT_EQ(rows_of(trained.apply("go, away\n").x), (Matrix{{1, 0, 0, 0, 1, 0, 0}}));
  EXPECT_EQ(rows_of(trained.apply("t\ngo, away\ngo, go\n").x),
            (Matrix{{1, 0, 0, 0, 1, 0, 0}, {1, 0, 0, 0, 2, 0, 0}}));
}

TEST(Encoder, MatchesColumnsByNameOrPosition) {
  const Trained named = train("y,Body Mass,c\nno,1,a\nyes,2,b\n");
  for (const std::string_view text :
       {"c,extra,Body Mass\nb,9,7\n", "C;body_mass;y\nb;7;no\n", "7,b\n", "yes 7 b", "no,7,b,\n"}) {
    EXPECT_EQ(rows_of(named.apply(text).x), (Matrix{{7, 0, 1}})) << text;
  }
  EXPECT_THAT(error_of([&] { (void)named.apply("c,other\nb,1\n"); }),
              HasSubstr("lacks the column \"Body Mass\""));
  EXPECT_THAT(error_of([&] { (void)named.apply("c,Body Mass\nb,1\n", Labels::required); }),
              HasSubstr("lacks the label column \"y\""));
  EXPECT_THAT(error_of([&] { (void)named.apply("c,Body Mass\nb,4O\n"); }),
              HasSubstr(":2: column \"Body Mass\": \"4O\""));
  EXPECT_THAT(error_of([&] { (void)named.apply("1,2,3,4\n"); }), HasSubstr("has 4 columns"));

  const Trained unnamed = train("y,n,dem\nn,y,rep\ny,y,dem\n", label("3"));
  EXPECT_EQ(rows_of(unnamed.apply("n,y\n").x), (Matrix{{1, 0, 0, 1}}));
  EXPECT_EQ(rows_of(unnamed.apply("first,second\nn,y\n").x), (Matrix{{1, 0, 0, 1}}));
  EXPECT_EQ(rows_of(train("1,2,0\n3,4,1\n", label("3")).apply("a,b\n5,6\n").x), (Matrix{{5, 6}}));
}

TEST(Encoder, PredictionLosesNoRow) {
  const Trained wide = train("0.5,1.5,2.5,0\n1.5,0.5,2,1\n", label("4"));
  EXPECT_EQ(rows_of(wide.apply("0,1,2\n0.5,1,1\n").x).size(), 2);
  EXPECT_EQ(rows_of(train("c,y\nNew York,0\nOslo,1\n").apply("Rio Branco\nNew York\n").x),
            (Matrix{{0, 0}, {1, 0}}));
}

TEST(Encoder, NumericLabelsAndLevelsMatchByValue) {
  const Trained trained = train("c,y\n1,+1\n2,-1\n", {.labels = {"y"}, .categorical = {"c"}});
  const EncodedTable test = trained.apply("c,y\n2.0,1.0\n", Labels::required);
  EXPECT_EQ(rows_of(test.x), (Matrix{{0, 1}}));
  EXPECT_EQ(rows_of(test.y), (Matrix{{1}}));
  EXPECT_THAT(
      error_of([&] { (void)trained.apply("c,y\n1,1\n1,0\n", Labels::required); }),
      HasSubstr(R"(:3: column "y": training never saw the label "0"; its classes are "-1", "+1")"));
}

TEST(Encoder, ClassesFromAnArrayMatchWithoutTheirSpaces) {
  Encoding encoding = train(kTable).encoder.encoding();
  encoding.classes = {" no", " yes"};
  const Table table = read_table({TemporaryFile(kTable).path()}, encoding);
  EXPECT_EQ(rows_of(Encoder(encoding).encode(table, Labels::required).y), (Matrix{{0}, {1}, {1}}));
}

TEST(Encoder, BorrowsADataFramesNumbers) {
  std::vector<float> block = {1, 2, 3, 4, 5, 6};
  const std::vector<std::int64_t> y = {7, 3, 7};
  Table table = {.rows = 3,
                 .columns = {{"a", MatrixView::row_major(block.data(), 3, 1)},
                             {"y", y},
                             {"b", MatrixView::row_major(&block[3], 3, 1)}}};
  const Trained trained = train_on(table, label("y"));
  EXPECT_EQ(trained.data.x.values, block.data());
  EXPECT_EQ(trained.data.x.column_stride, 3);
  EXPECT_EQ(trained.classes(), (Strings{"3", "7"}));

  block[4] = std::numeric_limits<float>::infinity();
  EXPECT_THAT(error_of([&] { train_on(table, label("y")); }),
              HasSubstr("row 2: column \"b\": the number is infinite"));
  const std::vector<std::int32_t> codes = {1, -1, 1};
  table.columns[2] = {"b", codes, true, {"unused", "used"}};
  EXPECT_EQ(train_on(table, label("y")).x(), (Matrix{{1, 1, 0}, {2, 0, 1}, {3, 1, 0}}));
  table.columns[2].levels.pop_back();
  EXPECT_THAT(error_of([&] { train_on(table, label("y")); }), HasSubstr("past its last level"));
  table.rows = 4;
  EXPECT_THAT(error_of([&] { train_on(table, label("y")); }), HasSubstr("of 4 rows"));
}

TEST(Encoder, RefusesAnEncodingThatContradictsItself) {
  const Encoding sound = train(kTable).encoder.encoding();
  for (const auto damage : std::vector<void (*)(Encoding&)>{
           [](Encoding& e) { e.labels = {3}; }, [](Encoding& e) { e.weight = 0; },
           [](Encoding& e) {
             e.classes = {"a", "a"};
           },
           [](Encoding& e) { e.columns[1].levels.clear(); },
           [](Encoding& e) { e.columns[0].mean = std::nan(""); },
           [](Encoding& e) { e.feature_indices = FeatureIndices{}; }}) {
    Encoding encoding = sound;
    damage(encoding);
    EXPECT_THAT(error_of([&] { (void)Encoder(encoding); }), HasSubstr("the encoding"));
  }
}

}  // namespace
}  // namespace ogive::testing
