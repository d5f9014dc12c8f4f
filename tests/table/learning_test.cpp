// What training makes of each kind of column.
#include <fmt/core.h>

#include "tests/table/fixtures.h"

namespace ogive::testing {
namespace {

using ::testing::HasSubstr;

// A table of one feature, x, and a label.
std::string with_cells(const Strings& cells) {
  return lines("x,y\n", static_cast<int>(cells.size()),
               [&](int i) { return fmt::format("\"{}\",{}", cells[i], i % 2); });
}

std::vector<double> values_of(const Strings& cells) {
  return column_of(train(with_cells(cells)).data.x);
}

TEST(Learning, SortsClassesAndKeepsTheirSpellings) {
  EXPECT_EQ(train("y\n10\n9\n-1\n9.0\n9\n").classes(), (Strings{"-1", "9", "10"}));
  EXPECT_EQ(train("y\nyes\nno\nYes\nyes\n").classes(), (Strings{"no", "yes"}));
  EXPECT_EQ(train("y\n0\nNone\n1\n").y(), (std::vector<double>{0, 1}));
  EXPECT_EQ(train("y\na\nA\n").classes(), (Strings{"A", "a"}));
  EXPECT_EQ(train("y\n0.5\n1.5\n").classes(), (Strings{"0.5", "1.5"}));
}

TEST(Learning, RefusesLabelsThatAreNotClasses) {
  EXPECT_THAT(refusal("a,b\n1,2\n", {}), HasSubstr(R"(--label; its columns are "a", "b")"));
  EXPECT_THAT(refusal("a,b\n1,2\n"), HasSubstr(R"(no column "y"; its columns are "a", "b")"));
  EXPECT_THAT(refusal("y\n0.1\n0.7\n2.3\n"), HasSubstr("--model linear"));
  EXPECT_EQ(train("y\n0.1\n0.7\n2.3\n", {.labels = {"y"}, .categorical = {"y"}}).classes().size(),
            3);
  EXPECT_THAT(refusal("y\n1\n0\n1\nO\n0\n"), HasSubstr(":5: column \"y\": \"O\" is not a number"));
  EXPECT_THAT(refusal("y\nhigh\nlow\nhigh\nhigh.\n"),
              HasSubstr(R"(:5: column "y": the label is spelt both "high." and "high")"));
  EXPECT_THAT(refusal(lines("y\n", 65'537, [](int i) { return fmt::format("c{}", i); })),
              HasSubstr("limit is 65536"));
}

TEST(Learning, SkipsAndCountsRowsWithoutALabelOrWeight) {
  const Trained trained = train("x,c,w,y\n1,a,1,0\n9,z,1,?\n9,z,0,2\n,a,1,1\n5,a,3,1\n",
                                {.labels = {"y"}, .weight = "w"});
  EXPECT_EQ(trained.terms(), (Strings{"x", "x (missing)", "c=a"}));
  EXPECT_EQ(trained.x(), (Matrix{{1, 0, 1}, {4, 1, 1}, {5, 0, 1}}));
  EXPECT_EQ(column_of(trained.data.weights), (std::vector<double>{1, 1, 3}));
  EXPECT_EQ(trained.data.source_rows, (std::vector<Index>{0, 3, 4}));
  EXPECT_EQ(trained.classes(), (Strings{"0", "1"}));
  EXPECT_THAT(trained.notes, HasSubstr("skipped 1 row without a label"));
  EXPECT_THAT(trained.notes, HasSubstr("skipped 1 row of weight 0"));
  EXPECT_THAT(refusal("w,y\n1,0\n-1,1\n", {.labels = {"y"}, .weight = "w"}),
              HasSubstr(":3: column \"w\": the weight is -1"));
}

TEST(Learning, GivesEachColumnItsRole) {
  const std::string text = "a,b,Third Column,o,u,v\n1,2,3,4,5,6\n7,10,9,8,7,6\n";
  const Trained trained = train(text, {.task = Task::regression,
                                       .labels = {"v", "5"},
                                       .offsets = {"o"},
                                       .ignore = {"third_column"},
                                       .categorical = {"b"}});
  EXPECT_EQ(trained.terms(), (Strings{"a", "b=2", "b=10"}));
  EXPECT_EQ(rows_of(trained.data.y), (Matrix{{6, 5}, {6, 7}}));
  EXPECT_EQ(rows_of(trained.data.offsets), (Matrix{{4}, {8}}));
  EXPECT_EQ(train(text, {.task = Task::unlabelled, .only = {"o"}}).x(), (Matrix{{4}, {8}}));
  EXPECT_THAT(error_of<OptionError>([&] { train(text, {.labels = {"a"}, .ignore = {"1"}}); }),
              HasSubstr("both --label and --ignore"));
}

TEST(Learning, KnowsMissingCells) {
  EXPECT_EQ(values_of({"1", "", "NA", "?", "n/a", "NaN", "None", "3"}),
            (std::vector<double>{1, 2, 2, 2, 2, 2, 2, 3}));
  EXPECT_EQ(train(with_cells({"Some", "NA", "None", "?"})).terms(),
            (Strings{"x=None", "x=Some", "x=(missing)"}));
  EXPECT_EQ(train(with_cells({"US", "NA", "DE", ""})).terms(),
            (Strings{"x=DE", "x=NA", "x=US", "x=(missing)"}));
  EXPECT_THAT(train(with_cells({"", "NA"})).notes, HasSubstr("with no values: \"x\""));
}

TEST(Learning, ReadsNumbersAsSpreadsheetsShowThem) {
  EXPECT_EQ(values_of({"12%", "0", "1.1 %"}), (std::vector{0.12, 0.0, 0.011}));
  EXPECT_EQ(values_of({"0.01-", "3", "1,234.5-"}), (std::vector{-0.01, 3.0, -1234.5}));
  EXPECT_EQ(values_of({"1,234", "12", "12,34,567.5"}), (std::vector{1234.0, 12.0, 1234567.5}));
  EXPECT_EQ(values_of({"1.234,5", "1 000", "−3"}), (std::vector{1234.5, 1000.0, -3.0}));
  EXPECT_EQ(values_of({"$1,200", "($30)", "-$5", "１２"}),
            (std::vector<double>{1200, -30, -5, 12}));
  EXPECT_THAT(train(with_cells({"12%", "3%"})).notes, HasSubstr("\"12%\" is read as 0.12"));
  EXPECT_THAT(refusal(with_cells({"12%", "3%", "40"})), HasSubstr(":4: column \"x\": \"40\""));
  EXPECT_THAT(refusal(with_cells({"$1", "$2", "€3"})), HasSubstr(":4: column \"x\""));
  EXPECT_THAT(refusal(with_cells({"1.5", "2.5", "3,5"})), HasSubstr(":4: column \"x\""));
}

TEST(Learning, ReadsDatesAsDays) {
  // 2024-01-31 is 54 years and 13 leap days, and 30 days, after 1970 began.
  const std::vector<double> days = {54 * 365 + 13 + 30, 54 * 365 + 13 + 32};
  for (const Strings& dates :
       std::vector<Strings>{{"2024-01-31", "2024-02-02"},
                            {"31/01/2024", "02/02/2024"},
                            {"1/31/24", "2/2/24"},
                            {"31.01.2024", "2.2.2024"},
                            {"31 Jan 2024", "2 February 2024"},
                            {"Jan 31, 2024", "Feb 2, 2024"},
                            {"2024-01-31T01:00:00+01:00", "2024-02-02 12:00 AM"},
                            {"2024-01-31T00:00:00.0Z", "2024-02-02 00:00"}}) {
    EXPECT_EQ(values_of(dates), days) << dates[0];
  }
  EXPECT_EQ(values_of({"1970-01", "1970-02"}), (std::vector<double>{0, 31}));
  const std::string ambiguous = with_cells({"02/02/2024", "01/02/2024"});
  EXPECT_THAT(refusal(ambiguous),
              HasSubstr(":3: column \"x\": the date \"01/02/2024\" reads two ways"));
  const Trained day_first = train(ambiguous, label("y"), {.date_format = "%d/%m/%Y"});
  EXPECT_EQ(rows_of(day_first.apply("x\n01/02/2024\n").x), (Matrix{{days[0] + 1}}));
  EXPECT_EQ(rows_of(day_first.apply("x\n2024-02-01\n").x), (Matrix{{days[0] + 1}}));
  EXPECT_THAT(error_of([&] { (void)day_first.apply("x\n45323\n"); }), HasSubstr("had dates"));
  EXPECT_THAT(refusal(with_cells({"2024-01-31", "2024-02-30", "2024-03-01"})),
              HasSubstr("\"2024-02-30\" is not a date"));
}

TEST(Learning, MergesSpellingsOfOneLevel) {
  const std::string text = with_cells({"Café", "Cafe\u0301", "CAFÉ", "Café.", "Aa", "AA"});
  const Trained trained = train(text);
  EXPECT_EQ(trained.terms(), (Strings{"x=AA", "x=Aa", "x=Café"}));
  EXPECT_EQ(column_of(trained.data.x, 2), (std::vector<double>{1, 1, 1, 1, 0, 0}));
  EXPECT_THAT(trained.notes, HasSubstr("is taken as \"Café\""));
  const Roles as_it_is = {.labels = {"y"}, .categorical = {"x"}};
  EXPECT_EQ(train(text, as_it_is).terms().size(), 5);
  EXPECT_EQ(
      train(with_cells({"12345678901234567890", "12345678901234567891"}), as_it_is).terms().size(),
      2);
}

TEST(Learning, GradesAreACategory) {
  const Trained trained = train(lines("x,y\n", 40, [](int i) {
    return Strings{"2,0", "4,1", "more,1"}[i % 3];
  }));
  EXPECT_EQ(trained.terms(), (Strings{"x=2", "x=4", "x=more"}));
  EXPECT_THAT(trained.notes, HasSubstr("is a category"));
  // A word for "unknown" does not turn a measurement into one.
  EXPECT_THAT(
      refusal(lines("x,y\n", 90,
                    [](int i) { return i % 3 == 0 ? "unknown,0" : fmt::format("{},1", i); })),
      HasSubstr("\"unknown\" is not a number"));
}

TEST(Learning, LeavesOutIdentifiersAndFreeTextUnlessAsked) {
  const std::string text = lines("n,UserId,code,comment,store_id,paid,t,y\n", 60, [](int i) {
    return fmt::format("{0},{1},k{1},this is remark {0},{2},{1},{0},{3}", i + 1, i * 37 % 101,
                       i % 3, i % 2);
  });
  const Trained trained = train(text);
  EXPECT_EQ(trained.terms(), (Strings{"store_id", "paid", "t"}));
  EXPECT_THAT(trained.notes,
              HasSubstr("\"UserId\", which looks like an identifier; pass --keep UserId"));
  EXPECT_THAT(trained.notes,
              HasSubstr("\"comment\", which looks like free text; pass --text comment"));
  EXPECT_EQ(train(text, {.labels = {"y"}, .keep = {"n", "code"}}).terms().size(), 64);
  EXPECT_THAT(refusal(text, {.labels = {"y"}, .ignore = {"store_id", "paid", "t"}}),
              HasSubstr("pass --text comment"));
}

TEST(Learning, KeepsOrdinaryColumnsHoweverManyValuesTheyHave) {
  EXPECT_EQ(
      train(lines("city,y\n", 1000, [](int i) { return fmt::format("c{},{}", i % 600, i % 2); }))
          .terms()
          .size(),
      600);
  EXPECT_EQ(
      train(lines("n,y\n", 100, [](int i) { return fmt::format("{},{}", i, i % 2); })).terms(),
      Strings{"n"});
  EXPECT_EQ(
      train(lines("", 100,
                  [](int i) { return fmt::format("{},7,{}", 50'000 + i * 3701 % 9973, i % 2); }),
            label("3"))
          .terms(),
      (Strings{"1", "2"}));
}

}  // namespace
}  // namespace ogive::testing
