#include "tests/table/fixtures.h"

namespace ogive::testing {
namespace {

using ::testing::HasSubstr;

TEST(Libsvm, ReadsEveryLibertyThatFilesTake) {
  const Trained trained = train(
      "# made: by hand\r\n+1 qid:3 2:0.5 0:7  1:-1 # 9:9\r\n\r\n-1\r\n1.0\t2:1e1 \r\n-1 1:1", {});
  EXPECT_EQ(trained.terms(), (Strings{"0", "1", "2"}));
  EXPECT_EQ(trained.x(), (Matrix{{7, -1, 0.5}, {0, 0, 0}, {0, 0, 10}, {0, 1, 0}}));
  EXPECT_EQ(trained.classes(), (Strings{"-1", "+1"}));
  EXPECT_EQ(trained.y(), (std::vector<double>{1, 0, 1, 0}));
}

TEST(Libsvm, StoresNoValuesWhereAllAreOne) {
  EXPECT_EQ(train("1 1:1 3:1\n0 2:1.0\n", {}).data.x.values, nullptr);
}

TEST(Libsvm, AFaultIsAnErrorWithItsLine) {
  for (const std::string row :
       {"1 3:1 3:2", "1 3:1 1:1 3:1", "1 3:", "1 3: 4:1", "1 3:nan", "1 3:inf", "1,2 3:1", "1 -3:1",
        "1 3:1x", "1 1.5:1", "1 2:1 3", "1 4294967296:1"}) {
    EXPECT_THAT(refusal("0 1:1\n\n" + row + "\n", {}), HasSubstr(":3: ")) << row;
  }
  EXPECT_THAT(refusal("1 3:", {}), HasSubstr(":1: \"3:\""));
  EXPECT_THAT(refusal("1.5 1:1\nx 1:2\n", {.task = Task::regression}), HasSubstr(":2: \"x\""));
}

TEST(Libsvm, IndexOneIsTheSameColumnInEveryFile) {
  const Trained from_1 = train("1 1:5\n0 2:6\n", {});
  const EncodedTable wider = from_1.apply("1 0:9 1:7 3:9\n", Labels::required);
  EXPECT_EQ(rows_of(wider.x), (Matrix{{7, 0}}));
  EXPECT_THAT(joined(wider.notes), HasSubstr("ignored 2 values"));
  EXPECT_EQ(rows_of(from_1.apply("0 1:7\n").x), (Matrix{{7, 0}}));
  EXPECT_EQ(rows_of(from_1.apply("2:3\n1:4 2:5\n").x), (Matrix{{0, 3}, {4, 5}}));
  EXPECT_EQ(rows_of(from_1.apply("1\n").x), (Matrix{{0, 0}}));
  EXPECT_EQ(rows_of(train("1 0:5\n0 2:6\n", {}).apply("1 1:7\n").x), (Matrix{{0, 7, 0}}));
  EXPECT_THAT(error_of([&] { (void)from_1.apply("a,b\n1,2\n"); }), HasSubstr("trained on LIBSVM"));
}

TEST(Libsvm, AHugeIndexCostsOneColumn) {
  const Trained trained = train("1 2:5 4000000000:7\n0 9:6\n", {});
  EXPECT_EQ(trained.terms(), (Strings{"2", "9", "4000000000"}));
  EXPECT_EQ(trained.x(), (Matrix{{5, 0, 7}, {0, 6, 0}}));
  EXPECT_EQ(rows_of(trained.apply("1 3:1 9:2\n").x), (Matrix{{0, 2, 0}}));
  EXPECT_EQ(rows_of(train("1 1:1\n0 2:1\n", {}).apply("1 2:3 4294967295:1\n").x), (Matrix{{0, 3}}));
}

TEST(Libsvm, JoinsSeveralFiles) {
  const Table table =
      read_table({TemporaryFile("1 1:1\n").path(), TemporaryFile("0 0:2 2:3\n").path()});
  EXPECT_EQ(train_on(table, {}).x(), (Matrix{{0, 1, 0}, {2, 0, 3}}));
}

}  // namespace
}  // namespace ogive::testing
