// Public data sets, against the shapes that their sources state.
#include <cstdlib>

#include "tests/table/fixtures.h"

namespace ogive::testing {
namespace {

class PublicFiles : public ::testing::Test {
 protected:
  void SetUp() override {
    const char* folder = std::getenv("OGIVE_TEST_DATA");  // NOLINT(concurrency-mt-unsafe)
    if (folder == nullptr) GTEST_SKIP() << "OGIVE_TEST_DATA is not set";
    folder_ = folder;
  }

  [[nodiscard]] Strings path(std::string_view file) const { return {folder_ / file}; }

 private:
  std::filesystem::path folder_;
};

struct Shape {
  const char* file;
  Index rows;
  Index columns;
  /// 0 for regression.
  Index classes;
  /// A position where the file has no header.
  const char* label = "1";
  Strings left_out = {};
};

Task task_of(const Shape& shape) {
  return shape.classes > 0 ? Task::classification : Task::regression;
}

TEST_F(PublicFiles, Libsvm) {
  for (const Shape& shape : std::vector<Shape>{{"heart_scale", 270, 13, 2},
                                               {"a9a.gz", 32561, 123, 2},
                                               {"a9a.t.gz", 16281, 123, 2},
                                               {"ijcnn1.trn.gz", 49990, 22, 2},
                                               {"agaricus.txt.train.gz", 6513, 126, 2},
                                               {"agaricus.txt.test", 1611, 126, 2},
                                               {"dna.scale.gz", 2000, 180, 3},
                                               {"dna.scale.t", 1186, 180, 3},
                                               {"news20-multiclass.gz", 2000, 61992, 20},
                                               {"news20-small.binary.gz", 100, 259620, 2},
                                               {"abalone.trn.gz", 4177, 8, 0}}) {
    SCOPED_TRACE(shape.file);
    const Roles roles = {.task = task_of(shape)};
    const Trained trained =
        train_on(read_table(path(std::string("libsvm/") + shape.file), roles), roles);
    EXPECT_EQ(trained.data.x.rows, shape.rows);
    EXPECT_EQ(trained.data.x.columns, shape.columns);
    EXPECT_EQ(std::ssize(trained.classes()), shape.classes);
  }
}

TEST_F(PublicFiles, Tables) {
  for (const Shape& shape : std::vector<Shape>{
           {"tables/adult-train.csv.gz", 32561, 15, 2, "15"},
           {"tables/adult-test.csv.gz", 16281, 15, 2, "15"},
           {"tables/bank-full.csv.gz", 45211, 17, 2, "y"},
           {"tables/titanic.csv", 891, 12, 2, "Survived", {"PassengerId", "Name", "Ticket"}},
           {"tables/penguins.csv", 344, 8, 3, "species"},
           {"tables/penguins_raw.csv", 344, 17, 3, "Species", {"Individual ID"}},
           {"tables/iris.csv", 150, 5, 3, "5"},
           {"tables/wine.csv", 178, 14, 3, "14"},
           {"tables/wdbc.data", 569, 32, 2, "2", {"1"}},
           {"tables/spambase.data.gz", 4601, 58, 2, "spam_or_not"},
           {"tables/sonar.all-data", 208, 61, 2, "61"},
           {"tables/pima-indians-diabetes.csv", 768, 9, 2, "9"},
           {"tables/mushrooms.csv.gz", 8124, 23, 2, "type"},
           {"tables/house-votes-84.data", 435, 17, 2, "1"},
           {"tables/letterdata.csv.gz", 20000, 17, 26, "letter"},
           {"tables/shuttle.trn.gz", 43500, 10, 7, "10"},
           {"tables/shuttle.tst.gz", 14500, 10, 7, "10"},
           {"tables/covtype.20k.data.gz", 20000, 55, 7, "55"},
           {"tables/higgs.train.tsv.gz", 7000, 29, 2, "1"},
           {"tables/higgs.test.tsv", 500, 29, 2, "1"},
           {"tables/concrete.csv", 1030, 9, 0, "strength"},
           {"tables/nycflights.csv.gz", 32735, 17, 0, "arr_delay", {"rownames"}},
           {"reference/Norris.csv", 36, 2, 0, "y"},
           {"reference/Pontius.csv", 40, 2, 0, "y"},
           {"reference/NoInt1.csv", 11, 2, 0, "y"},
           {"reference/NoInt2.csv", 3, 2, 0, "y"},
           {"reference/Filip.csv", 82, 2, 0, "y"},
           {"reference/Longley.csv", 16, 7, 0, "y"},
           {"reference/Wampler1.csv", 21, 2, 0, "y"},
           {"reference/Wampler2.csv", 21, 2, 0, "y"},
           {"reference/Wampler3.csv", 21, 2, 0, "y"},
           {"reference/Wampler4.csv", 21, 2, 0, "y"},
           {"reference/Wampler5.csv", 21, 2, 0, "y"},
           {"reference/certified.csv", 55, 6, 0, "estimate"},
           {"reference/binary.csv", 400, 4, 2, "admit"},
           {"reference/Default.csv.gz", 10000, 5, 2, "default", {"rownames"}},
           {"reference/sex2.csv", 239, 7, 2, "case"},
           {"reference/endometrial.csv", 79, 4, 2, "HG"},
           {"reference/logistic_published.csv", 21, 6, 0, "estimate"}}) {
    SCOPED_TRACE(shape.file);
    // Read with no hint, so that the header is told from the content alone.
    const Trained trained =
        train_on(read_table(path(shape.file)), label(shape.label, task_of(shape)));
    const Encoding& encoding = trained.encoder.encoding();
    EXPECT_EQ(trained.data.x.rows, shape.rows);
    EXPECT_EQ(std::ssize(encoding.columns), shape.columns);
    EXPECT_EQ(std::ssize(encoding.classes), shape.classes);
    EXPECT_EQ(encoding.has_header, *shape.label > '9');
    Strings left_out;
    for (const ColumnEncoding& column : encoding.columns) {
      if (column.kind == ColumnKind::unused && column.name != shape.label)
        left_out.push_back(column.name);
    }
    EXPECT_EQ(left_out, shape.left_out);
    EXPECT_EQ(
        trained.encoder.encode(read_table(path(shape.file), encoding), Labels::required).x.rows,
        shape.rows);
  }
}

TEST_F(PublicFiles, QuotesInMessagesArePlainText) {
  const Roles roles = {.labels = {"1"}, .text = {"2"}};
  const Trained trained = train_on(read_table(path("text/SMSSpamCollection.gz"), roles), roles);
  EXPECT_EQ(trained.data.x.rows, 5574);
  EXPECT_EQ(trained.classes(), (Strings{"ham", "spam"}));
}

TEST_F(PublicFiles, AdultTestLabelsAreRefusedWithBothSpellings) {
  const Encoder encoder =
      train_on(read_table(path("tables/adult-train.csv.gz")), label("15")).encoder;
  const Table test = read_table(path("tables/adult-test.csv.gz"), encoder.encoding());
  EXPECT_THAT(error_of([&] { (void)encoder.encode(test, Labels::required); }),
              ::testing::HasSubstr(R"(the label "<=50K."; its classes are "<=50K", ">50K")"));
  EXPECT_EQ(encoder.encode(test, Labels::unused).x.rows, 16281);
}

}  // namespace
}  // namespace ogive::testing
