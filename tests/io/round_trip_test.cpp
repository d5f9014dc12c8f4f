// Random data is written out and read back, cut into chunks of any size.
#include <fmt/format.h>

#include <cmath>
#include <random>

#include "engine/table/cells.h"
#include "tests/table/fixtures.h"

namespace ogive::testing {
namespace {

class Dice {
 public:
  explicit Dice(int seed) : engine_(seed) {}

  int below(int count) { return static_cast<int>(engine_() % count); }
  std::string pick(const Strings& choices) {
    return choices[below(static_cast<int>(choices.size()))];
  }
  double number(bool whole) {
    const double value = below(2'000'001) - 1'000'000;
    return whole ? value : value / 7 * std::pow(10.0, below(41) - 20);
  }
  ReadOptions chunks() { return {.chunk_bytes = 1 + below(below(2) == 0 ? 16 : 2000)}; }

 private:
  std::mt19937 engine_;
};

struct WrittenTable {
  std::string text;
  /// For each column; a number in its shortest spelling.
  std::vector<Strings> cells;
  std::vector<Index> lines;
};

WrittenTable write_table(Dice& dice) {
  const std::string separator = dice.pick({",", ";", "|", ", "});
  const std::string line_end = dice.pick({"\n", "\r\n", "\r"});
  const Strings words = {"a",
                         "bc",
                         "sixteen letters.",
                         "more than sixteen letters",
                         "é",
                         "x,y;z|",
                         "two\nlines",
                         "say \"hi\"",
                         "\"",
                         "q\r\n1,2\n\n\"3\",4",
                         "a\n\",\"\nb"};
  WrittenTable table = {"", std::vector<Strings>(2 + dice.below(5)), {}};
  std::vector<int> kinds;
  for (std::size_t i = 0; i < table.cells.size(); ++i) {
    kinds.push_back(dice.below(4));
    table.text += fmt::format("{}name{}", i > 0 ? separator : "", i);
  }
  for (int row = 0, rows = 3 + dice.below(250); row < rows; ++row) {
    do table.text += line_end;
    while (dice.below(20) == 0);
    table.lines.push_back(std::ssize(table.text));
    for (std::size_t i = 0; i < kinds.size(); ++i) {
      // Kind 3 is whole at first, and later anything.
      const bool word = kinds[i] == 2 || (kinds[i] == 3 && row > 200);
      std::string cell =
          word ? dice.pick(words) : fmt::to_string(dice.number(kinds[i] != 1 && row < 150));
      if (i > 0 && row > 2 && dice.below(10) == 0) cell.clear();
      table.cells[i].push_back(cell);
      if (i > 0) table.text += separator;
      const bool quoted = cell.find_first_of(",\n\"") != std::string::npos || dice.below(10) == 0;
      if (quoted) table.text += '"';
      for (const char c : cell) table.text.append(c == '"' ? 2 : 1, c);
      if (quoted) table.text += '"';
    }
  }
  if (dice.below(2) == 0) table.text += line_end;
  Index line = 1;
  Index at = 0;
  for (Index& start : table.lines) {
    for (; at < start; ++at) {
      line +=
          table.text[at] == '\n' || (table.text[at] == '\r' && table.text[at + 1] != '\n') ? 1 : 0;
    }
    start = line;
  }
  return table;
}

Strings cells_of(const Column& column) {
  Strings cells;
  Cells(column).for_each({column.values.rows}, [&](Index /*row*/, double value) {
    if (column.is_text) {
      cells.push_back(column.levels.at(static_cast<Index>(value)));
    } else {
      cells.push_back(std::isnan(value) ? "" : fmt::to_string(value));
    }
  });
  return cells;
}

TEST(RoundTrip, Tables) {
  for (int seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const WrittenTable written = write_table(dice);
    const TemporaryFile file(written.text);
    const Table table = read_table({file.path()}, label("name0", Task::regression), dice.chunks());
    const Table whole = read_table({file.path()}, label("name0", Task::regression));
    ASSERT_EQ(table.columns.size(), written.cells.size());
    for (std::size_t i = 0; i < written.cells.size(); ++i) {
      ASSERT_EQ(cells_of(table.columns[i]), written.cells[i]);
      ASSERT_EQ(table.columns[i].levels, whole.columns[i].levels);
    }
    for (Index row = 0; row < table.rows; ++row) {
      ASSERT_EQ(table.locate(row), fmt::format("{}:{}", file.path(), written.lines[row]));
    }
  }
}

TEST(RoundTrip, EverySizeOfChunkGivesTheSameRows) {
  // The header comes again after a byte-order mark, and as text inside a cell.
  const std::string text =
      "x,c\r\n1,\"é\r\nx,c\r\n2,日本\"\r\n\uFEFFx,c\r\n3,😀\r\n\r\n4,\"\r\n\"\"\r\n,\"\r\nx,c\r\n5,"
      "é";
  const TemporaryFile file(text);
  for (Index bytes = 1; bytes <= std::ssize(text); ++bytes) {
    SCOPED_TRACE(bytes);
    const Table table = read_table({file.path()}, label("c"), {.chunk_bytes = bytes});
    ASSERT_EQ(cells_of(table.columns[0]), (Strings{"1", "3", "4", "5"}));
    ASSERT_EQ(cells_of(table.columns[1]), (Strings{"é\r\nx,c\r\n2,日本", "😀", "\r\n\"\r\n,", "é"}));
    ASSERT_EQ(table.locate(3), file.path() + ":12");
    ASSERT_THAT(joined(table.notes), ::testing::HasSubstr("2 repeats of the header"));
  }
}

TEST(RoundTrip, Libsvm) {
  constexpr int kColumns = 12;
  for (int seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const int first = dice.below(2);
    const int ones_in_100 = 100 - dice.below(3) * dice.below(50);
    Matrix x = {std::vector<double>(kColumns)};
    x[0].front() = x[0].back() = 1;
    std::vector<double> y = {0};
    std::string text = fmt::format("0 {}:1 {}:1", first, first + kColumns - 1);
    for (int rows = dice.below(60); rows > 0; --rows) {
      text += dice.pick({"\n", "\n", " \r\n", "\n\n", " # 1:2\n", "\r"});
      text += fmt::to_string(y.emplace_back(dice.number(false)));
      std::vector<double>& row = x.emplace_back(kColumns);
      for (int entries = dice.below(6); entries > 0; --entries) {
        const int column = dice.below(kColumns);
        if (row[column] != 0) continue;
        row[column] = dice.below(100) < ones_in_100 ? 1 : dice.number(dice.below(2) == 0);
        text +=
            fmt::format("{}{}:{}", dice.pick({" ", " ", "\t", "  "}), first + column, row[column]);
      }
    }
    const Trained trained = train(text, {.task = Task::regression}, {}, dice.chunks());
    ASSERT_EQ(trained.x(), x);
    ASSERT_EQ(trained.y(), y);
  }
}

// Whatever a damaged file gives, rows or an error, it gives with any chunks.
TEST(RoundTrip, DamageNeverDependsOnTheChunks) {
  for (int seed = 0; seed < 600; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    std::string text =
        seed % 3 == 0 ? lines("", 9, [](int i) { return fmt::format("{} {}:1 11:2.5", i % 2, i); })
                      : write_table(dice).text;
    for (int faults = 1 + dice.below(3); faults > 0; --faults) {
      text.replace(dice.below(static_cast<int>(text.size())), dice.below(3),
                   dice.pick({"", "\"", ",", "\n", " ", "\t", ":", "#", "-", "\xFF"}));
    }
    const TemporaryFile file(text);
    const auto outcome = [&](const ReadOptions& options) {
      std::vector<Strings> cells;
      Matrix features;
      const std::string error = error_of([&] {
        const Table table = read_table({file.path()}, Roles{}, options);
        for (const Column& column : table.columns) cells.push_back(cells_of(column));
        features = rows_of(table.features);
      });
      return std::tuple(error, cells, features);
    };
    ASSERT_EQ(outcome(dice.chunks()), outcome({}));
  }
}

TEST(RoundTrip, ThreadsChangeNothing) {
  Dice dice(1);
  const TemporaryFile file(lines("x,c,t,y\n", 20'000, [&](int i) {
    return fmt::format("{},c{},w{} w{},{}", i % 9 == 0 ? "" : fmt::to_string(dice.number(false)),
                       dice.below(9), dice.below(30), dice.below(30), i % 2);
  }));
  const Roles roles = {.labels = {"y"}, .text = {"t"}};
  const auto with = [&](int threads) {
    const RuntimeOptions runtime = {.threads = threads};
    return train_on(read_table({file.path()}, roles, {.runtime = runtime}), roles,
                    {.runtime = runtime});
  };
  const Trained one = with(1);
  const Trained three = with(3);
  EXPECT_TRUE(one.encoder.encoding() == three.encoder.encoding());
  EXPECT_TRUE(one.x() == three.x());
}

}  // namespace
}  // namespace ogive::testing
