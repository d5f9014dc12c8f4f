#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include "tests/table/fixtures.h"

namespace ogive::testing {
namespace {

using ::testing::HasSubstr;
using Setting = int (*)(archive*);

std::string packed(Setting filter, Setting format, std::string_view text,
                   const Strings& names = {"a.csv"}) {
  std::string bytes(1 << 20, '\0');
  std::size_t used = 0;
  archive* writer = archive_write_new();
  filter(writer);
  format(writer);
  archive_write_set_bytes_in_last_block(writer, 1);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &used);
  for (const std::string& name : names) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, std::ssize(text));
    archive_write_header(writer, entry);
    archive_write_data(writer, text.data(), text.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes.substr(0, used);
}

std::string sample_text() {
  return lines("x,y\n", 3000, [](int i) { return fmt::format("{},{}", i * i % 1009, i % 2); });
}

TEST(Input, ReadsCompressedFilesAndRefusesDamagedOnes) {
  const std::string text = sample_text();
  const Matrix expected = train(text).x();
  for (const auto& [filter, format] : std::vector<std::pair<Setting, Setting>>{
           {archive_write_add_filter_gzip, archive_write_set_format_raw},
           {archive_write_add_filter_bzip2, archive_write_set_format_raw},
           {archive_write_add_filter_xz, archive_write_set_format_raw},
           {archive_write_add_filter_zstd, archive_write_set_format_raw},
           {archive_write_add_filter_gzip, archive_write_set_format_ustar},
           {archive_write_add_filter_none, archive_write_set_format_zip}}) {
    const std::string bytes = packed(filter, format, text);
    EXPECT_EQ(train(bytes).x(), expected);
    EXPECT_THAT(refusal(bytes.substr(0, bytes.size() / 2)), HasSubstr("cut short or damaged"));
  }
}

TEST(Input, ChecksGzipSumsAndReadsEveryMember) {
  const auto gzip = [](std::string_view text) {
    return packed(archive_write_add_filter_gzip, archive_write_set_format_raw, text);
  };
  std::string bytes = gzip(sample_text());
  EXPECT_EQ(train(bytes + gzip("5,1\n")).y().size(), 3001);
  EXPECT_THAT(refusal(bytes.substr(0, bytes.size() - 1)), HasSubstr("cut short or damaged"));
  bytes[bytes.size() - 6] ^= 1;
  EXPECT_THAT(refusal(bytes), HasSubstr("incorrect data check"));
}

TEST(Input, AnArchiveMustHoldOneFile) {
  const auto zip = [](const Strings& names) {
    return packed(archive_write_add_filter_none, archive_write_set_format_zip, "x,y\n1,0\n2,1\n",
                  names);
  };
  EXPECT_EQ(train(zip({"a.csv", "__MACOSX/._a.csv"})).y().size(), 2);
  EXPECT_THAT(refusal(zip({"a.csv", "b.csv"})), HasSubstr("several files (\"a.csv\", \"b.csv\")"));
}

TEST(Input, OtherEncodingsAreReadOrRefusedWithTheCause) {
  const std::string windows = "c,y\ntea,0\ncaf\xE9,1\n";
  const Strings terms = {"c=café", "c=tea"};
  EXPECT_THAT(refusal(windows),
              HasSubstr(R"(:3: column "c": "caf\xe9" is not UTF-8; pass the file's --encoding)"));
  EXPECT_THAT(refusal("\xE2ge,y\n1,0\n"), HasSubstr("--encoding"));
  EXPECT_EQ(train(windows, label("y"), {}, {.encoding = "windows-1252"}).terms(), terms);

  std::string wide;
  for (const char c : windows) wide += {c, '\0'};
  EXPECT_EQ(train("\xFF\xFE" + wide).terms(), terms);
  EXPECT_THAT(refusal(wide), HasSubstr("--encoding utf-16le"));
  EXPECT_EQ(train(wide, label("y"), {}, {.encoding = "utf-16le"}).terms(), terms);
  EXPECT_THAT(refusal("\xFF\xFE" + wide + "x"), HasSubstr("is not valid UTF-16LE at byte 37"));
  EXPECT_THAT(error_of<OptionError>([&] { train(windows, label("y"), {}, {.encoding = "runes"}); }),
              HasSubstr("\"runes\" is not known"));
}

TEST(Input, NamesAFileThatCannotBeRead) {
  EXPECT_THAT(error_of<FileError>([] { read_table({"/absent.csv"}); }), HasSubstr("/absent.csv"));
  EXPECT_THAT(error_of<FileError>([] { read_table({"/"}); }), HasSubstr("directory"));
}

TEST(Input, ADashIsStandardInput) {
  std::array<int, 2> ends = {};
  ASSERT_EQ(pipe(ends.data()), 0);
  const std::string text = "x,y\n1,0\n2,1\n";
  ASSERT_EQ(write(ends[1], text.data(), text.size()), std::ssize(text));
  close(ends[1]);
  const int original = dup(STDIN_FILENO);
  dup2(ends[0], STDIN_FILENO);
  const Table table = read_table({"-"});
  dup2(original, STDIN_FILENO);
  close(original);
  close(ends[0]);
  EXPECT_EQ(table.locate(1), "standard input:3");
  EXPECT_EQ(column_of(table.columns[0].values), (std::vector<double>{1, 2}));
}

}  // namespace
}  // namespace ogive::testing
