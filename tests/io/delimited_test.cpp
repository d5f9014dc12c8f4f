#include <fmt/core.h>

#include "tests/table/fixtures.h"

namespace ogive::testing {
namespace {

using ::testing::HasSubstr;

TEST(Delimited, EveryFormOfATableGivesTheSameRows) {
  for (const std::string_view text : {
           "x,c,y\n1.5,a,0\n-2,b,1\n30,a,1\n",
           "x,c,y\n1.5,a,0\n-2,b,1\n30,a,1",
           "x,c,y\r\n1.5,a,0\r\n-2,b,1\r\n30,a,1\r\n",
           "x,c,y\r1.5,a,0\r-2,b,1\r30,a,1\r",
           "\xEF\xBB\xBFx,c,y\n1.5,a,0\n-2,b,1\n30,a,1\n",
           "x;c;y\n1.5;a;0\n-2;b;1\n30;a;1\n",
           "x;c;y\n1,5;a;0\n-2;b;1\n30;a;1\n",
           "x,c,y\n\"1,5\",a,0\n-2,b,1\n30,a,1\n",
           "x|c|y\n1.5|a|0\n-2|b|1\n30|a|1\n",
           "x\tc\ty\n1.5\ta\t0\n-2\tb\t1\n30\ta\t1\n",
           "  x   c y\n1.5   a 0 \n -2 \t b 1\n 30   a 1  \n",
           "x c y\n1,5 a 0\n-2,0 b 1\n30,0 a 1\n",
           "x , c , y \n 1.5 , a , 0\n-2, b, 1 \n30,  a,1\n",
           "\"x\",\"c\",\"y\"\n\"1.5\",\"a\",\"0\"\n\"-2\",\" b\",\"1\"\n\"30\",\"a\",\"1\"\n",
           "x,c,y\n15e-1,a,0\n-2.,b,1\n+.3E+2,a,1\n",
           "\n\nx,c,y\n\n1.5,a,0\n  \n-2,b,1\n,,\n30,a,1\n\"\",\"\",\"\"\n\n",
           "x,c,y,\n1.5,a,0,\n-2,b,1,\n30,a,1,\n",
           "x,c,y\n1.5,a,0,\n-2,b,1,\n30,a,1,\n",
           "x,c,y,\n1.5,a,0\n-2,b,1\n30,a,1\n",
           "Sales, by month\n\nx,c,y\n1.5,a,0\n-2,b,1\n30,a,1\n",
           "Sales,,\n,,\nx,c,y\n1.5,a,0\n-2,b,1\n30,a,1\n",
           "# made by hand\n# in May\nx,c,y\n1.5,a,0\n-2,b,1\n30,a,1\n",
           "Inputs,,Output\nx,c,y\n1.5,a,0\n-2,b,1\n30,a,1\n",
           "Exported,2024-01-31,\nBy,Finance,\n,,\nx,c,y\n1.5,a,0\n-2,b,1\n30,a,1\n",
           "# x c y\n1.5 a 0\n-2 b 1\n30 a 1\n",
           "x|c|y\n---|:-:|-\n1.5|a|0\n-2|b|1\n30|a|1\n",
           "sep=;\nx;c;y\n1.5;a;0\n-2;b;1\n30;a;1\n",
           "```csv\nx,c,y\n1.5,a,0\n-2,b,1\n30,a,1\n```\n",
           "x,c,y\n1.5,a,0\n-2,b,1\n30,a,1\nTotal,,2\n",
           "\"x\" \"c\" \"y\"\n\"1\" 1.5 \"a\" 0\n\"2\" -2 \"b\" 1\n\"3\" 30 \"a\" 1\n",
       }) {
    SCOPED_TRACE(text);
    const Trained trained = train(text);
    EXPECT_EQ(trained.terms(), (Strings{"x", "c=a", "c=b"}));
    EXPECT_EQ(trained.x(), (Matrix{{1.5, 1, 0}, {-2, 0, 1}, {30, 1, 0}}));
    EXPECT_EQ(trained.y(), (std::vector<double>{0, 1, 1}));
  }
}

TEST(Delimited, QuotesHoldSeparatorsLineBreaksAndQuotes) {
  const std::string text = "c,y\n\"a,b\",0\n\"two\nlines\",1\n\"say \"\"hi\"\"\",0\n5\" nail,1\n";
  EXPECT_EQ(train(text).terms(), (Strings{"c=5\" nail", "c=a,b", "c=say \"hi\"", "c=two\nlines"}));
  EXPECT_THAT(refusal(text + "short\n"), HasSubstr(":7: the row has 1 cell"));
  EXPECT_THAT(refusal("c,y\na,0\n\"b,1\na,1\n"), HasSubstr(":3: a quote opens here"));
}

TEST(Delimited, AStrayQuoteBetweenTabsSwallowsNoRow) {
  EXPECT_EQ(train("y\tc\n0\t\"open\n1\tshut\"\n0\t\"Hi\" he said\n").terms(),
            (Strings{"c=\"Hi\" he said", "c=\"open", "c=shut\""}));
}

TEST(Delimited, TellsAHeaderFromData) {
  struct Case {
    std::string_view text;
    bool header;
    Index rows;
  };
  for (const Case& c : std::vector<Case>{
           {"1,2,0\n3,4,1\n", false, 2},
           {"0,1,2\n1,0,2\n2,2,1\n", false, 3},
           {"5.1,setosa\n7,virginica\n", false, 2},
           {"NA,2,0\n3,4,1\n", false, 2},
           {"0,1,2\n0.5,1.5,1\n0.25,3,0\n", true, 2},
           {"country,2019,2020\nChad,5,6\nPeru,7,9\n", true, 2},
           {"y,n,dem\nn,y,rep\ny,y,dem\nn,n,rep\n", false, 4},
           {"vote,party\ny,dem\nn,rep\ny,dem\nn,rep\n", true, 4},
           {"2024-01-31 12:30,5\n2024-02-01 08:00,7\n", false, 2},
           {"Readings\n1,2,0\n3,4,1\n", false, 2},
           {"y\n1\n0\n1\n", true, 3},
           {"1\n0\n1\n", false, 3},
       }) {
    SCOPED_TRACE(c.text);
    const Table table = read_table({TemporaryFile(c.text).path()});
    EXPECT_EQ(table.has_header, c.header);
    EXPECT_EQ(table.rows, c.rows);
    EXPECT_THAT(joined(table.notes), HasSubstr(c.header ? " a header" : "no header"));
  }
}

TEST(Delimited, OptionsOverrideEveryGuess) {
  const TemporaryFile numbers("7,8\n1,2\n3,4\n");
  EXPECT_EQ(read_table({numbers.path()}, Roles{}, {.header = true}).columns[1].name, "8");
  EXPECT_EQ(read_table({numbers.path()}, Roles{}, {.skip_lines = 2}).rows, 1);
  EXPECT_EQ(column_of(read_table({numbers.path()}, Roles{}, {.separator = ";", .decimal = ","})
                          .columns[0]
                          .values),
            (std::vector{7.8, 1.2, 3.4}));
  EXPECT_EQ(read_table({TemporaryFile("a,b\n1,2\n").path()}, Roles{}, {.header = false}).rows, 2);
  EXPECT_EQ(read_table({TemporaryFile("1 2:30\n").path()}, Roles{}, {.format = FileFormat::table})
                .columns.size(),
            2);
  EXPECT_THAT(
      error_of<OptionError>([&] { read_table({numbers.path()}, Roles{}, {.separator = "ab"}); }),
      HasSubstr("--separator"));
}

TEST(Delimited, ARaggedRowIsAnErrorWithItsLine) {
  EXPECT_THAT(refusal("a,b,y\n1,2,0\n\n1,1\n3,4,1\n"),
              HasSubstr(":4: the row has 2 cells, but the table has 3"));
  EXPECT_THAT(refusal("a,b,y\n1,2,0\n1,1,1,1,1\n3,4,1\n"), HasSubstr(":3: the row has 5 cells"));
  EXPECT_THAT(refusal("a b y\n1 2 0\n1 1 \n3 4 1\n5 6 1\n"), HasSubstr(":3: the row has 2 cells"));
  EXPECT_THAT(refusal("a,b,y\n1,2\n3,4\n5,6\n"), HasSubstr(":2: the row has 2 cells"));
  // Neither the first row of data nor the header may pass for a title.
  EXPECT_THAT(refusal("1,2\n1,2,0\n3,4,1\n", label("3")), HasSubstr(":1: the row has 2 cells"));
  EXPECT_THAT(refusal("1,2\n\n1,2,0\n3,4,1\n", label("3")), HasSubstr(":1: the row has 2 cells"));
  EXPECT_THAT(refusal("a,7\nb,1,2,0\nc,3,4,1\n", label("4")), HasSubstr(":1: the row has 2 cells"));
  EXPECT_THAT(refusal("a,b,c,y\nx,1\nz,1,2,0\nz,3,4,1\n"), HasSubstr(":2: the row has 2 cells"));
}

TEST(Delimited, ARowWithFewValuesIsNoTitle) {
  EXPECT_EQ(train("a,,,\nb,1,2,0\nb,3,4,1\n", label("1")).y().size(), 3);
  EXPECT_EQ(train("c,,,y\na,1,2,0\nb,3,4,1\n").y().size(), 2);
}

TEST(Delimited, CountsRowsOfEmptyCells) {
  EXPECT_THAT(train("x,y\n1,0\n,\n2,1\n").notes,
              HasSubstr("skipped 1 row in which every cell is empty"));
}

TEST(Delimited, ASecondHeaderIsNotARow) {
  EXPECT_THAT(refusal("c,y\nu,p\nv,q\nc,y\nu,q\n"), HasSubstr(":4: the header comes again"));
  EXPECT_EQ(train("x,y\na,1\n\nx,y\nb,0\nb,1\n").y(), (std::vector<double>{1, 0, 1}));
}

TEST(Delimited, AWordAmongNumbersIsAnErrorWhereverItIs) {
  for (const int bad : {0, 1, 500}) {
    const std::string text = lines("age,y\n", 501, [&](int i) {
      return fmt::format("{},{}", i == bad ? "4O" : std::to_string(i % 50), i % 2);
    });
    EXPECT_THAT(
        refusal(text),
        HasSubstr(fmt::format(
            ":{}: column \"age\": \"4O\" is not a number; correct it, or pass --categorical age",
            bad + 2)));
    EXPECT_EQ(train(text, {.labels = {"y"}, .categorical = {"age"}}).terms().size(), 51);
  }
  EXPECT_THAT(refusal("4O,1\n2,0\n3,1\n", label("2")), HasSubstr(":1: column \"1\": \"4O\""));
  EXPECT_THAT(refusal("x,y\n1,0\n1e999,1\n3,1\n"), HasSubstr(":3: column \"x\""));
  EXPECT_THAT(refusal("x,y\n1,0\n--2,1\n3,1\n"), HasSubstr(":3: column \"x\""));
}

TEST(Delimited, ACommaThatReadsTwoWaysIsNotGuessed) {
  const std::string text = "x\ty\n1,234\t0\n12\t1\n";
  EXPECT_THAT(refusal(text), HasSubstr(":2: \"1,234\" reads two ways"));
  EXPECT_EQ(train(text, label("y"), {}, {.decimal = "."}).x(), (Matrix{{1234}, {12}}));
  EXPECT_EQ(train(text, label("y"), {}, {.decimal = ","}).x(), (Matrix{{1.234}, {12}}));
  EXPECT_THAT(refusal("x;y\n2.143;0\n29;1\n"), HasSubstr(":2: \"2.143\" reads two ways"));
  EXPECT_THAT(refusal(lines("x;y\n", 300, [](int i) { return i < 299 ? "29;1" : "2.143;0"; })),
              HasSubstr(":301: \"2.143\" reads two ways"));
  EXPECT_EQ(train("x;y\n2.143;0\n0.291;1\n").x(), (Matrix{{2.143}, {0.291}}));
  EXPECT_EQ(train("a;b;y\n1.234;0,5;0\n12;1;1\n").x(), (Matrix{{1234, 0.5}, {12, 1}}));
}

TEST(Delimited, RepeatedAndEmptyNamesBecomeDistinct) {
  EXPECT_EQ(train("a,a,,y\n1,2,3,0\n4,5,6,1\n").terms(), (Strings{"a", "a.2", "3"}));
}

TEST(Delimited, NothingToReadIsAnError) {
  EXPECT_THAT(refusal(""), HasSubstr("is empty"));
  EXPECT_THAT(refusal("\n \n"), HasSubstr("is empty"));
  EXPECT_THAT(refusal("x,y\n"), HasSubstr("no rows"));
  EXPECT_THAT(refusal(std::string(1'000'000, ',') + "x\n"), HasSubstr("limit of 1000000 columns"));
}

TEST(Delimited, SeveralFilesAreJoinedByName) {
  const TemporaryFile first("x,c,y\n1,a,0\n2,b,1\n");
  const TemporaryFile reordered("Y;X;C\n1;3;7\n");
  const TemporaryFile unnamed("4,a,0\n");
  const Trained trained = train_on(
      read_table({first.path(), reordered.path(), unnamed.path()}, label("y")), label("y"));
  EXPECT_EQ(trained.x(), (Matrix{{1, 0, 1, 0}, {2, 0, 0, 1}, {3, 1, 0, 0}, {4, 0, 1, 0}}));

  const TemporaryFile slip("x,c,y\n5,a,0\n4O,a,1\n");
  EXPECT_THAT(error_of([&] {
                train_on(read_table({first.path(), slip.path()}), label("y"));
              }),
              HasSubstr(slip.path() + ":3: column \"x\""));
  EXPECT_THAT(error_of([&] {
                read_table({first.path(), TemporaryFile("x,y\n1,0\n").path()});
              }),
              HasSubstr("lacks the column \"c\""));
}

}  // namespace
}  // namespace ogive::testing
