#include <fcntl.h>
#include <gmock/gmock.h>
#include <ogive/errors.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "engine/io/output_file.h"
#include "engine/io/safe_text.h"

namespace ogive {
namespace {

namespace fs = std::filesystem;

class OutputFileTest : public testing::Test {
 protected:
  void SetUp() override {
    fs::create_directories(folder);
    std::ofstream(path) << "earlier";
  }
  void TearDown() override { fs::remove_all(folder); }

  static void save(const fs::path& to, std::string_view text) {
    OutputFile file(to);
    file.write(text);
    file.commit();
  }
  static std::string contents(const fs::path& of) {
    std::ifstream file(of);
    return {std::istreambuf_iterator<char>(file), {}};
  }
  [[nodiscard]] auto file_count() const {
    return std::distance(fs::directory_iterator(folder), {});
  }

  fs::path folder = fs::path(testing::TempDir()) / ("ogive-output-" + std::to_string(getpid()));
  fs::path path = folder / "model";
};

TEST_F(OutputFileTest, AKillInTheMiddleLeavesNoTrace) {
  const auto die_while_writing = [&] {
    OutputFile file(path);
    file.write("half");
    std::raise(SIGKILL);
  };
  EXPECT_EXIT(die_while_writing(), testing::KilledBySignal(SIGKILL), "");
  OutputFile(path).write("never committed");
  EXPECT_EQ(contents(path), "earlier");
  EXPECT_EQ(file_count(), 1);
}

TEST_F(OutputFileTest, KeepsPermissionsAndObeysTheUmask) {
  fs::permissions(path, fs::perms{0604});
  const mode_t before = umask(027);
  save(path, "later");
  save(folder / "new", "");
  umask(before);
  EXPECT_EQ(contents(path), "later");
  EXPECT_EQ(fs::status(path).permissions(), fs::perms{0604});
  EXPECT_EQ(fs::status(folder / "new").permissions(), fs::perms{0640});
  EXPECT_EQ(file_count(), 2);
}

TEST_F(OutputFileTest, WritesThroughSymbolicLinks) {
  for (const char* target : {"model", "absent"}) {
    fs::remove(folder / "link");
    fs::create_symlink(target, folder / "link");
    save(folder / "link", "later");
    EXPECT_TRUE(fs::is_symlink(folder / "link"));
    EXPECT_EQ(contents(folder / target), "later");
  }
  fs::create_symlink("loop", folder / "loop");
  EXPECT_THROW(save(folder / "loop", ""), FileError);
}

TEST_F(OutputFileTest, AppendsToADescriptorThatAppends) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_APPEND);
  save("/dev/fd/" + std::to_string(descriptor), ", later");
  close(descriptor);
  EXPECT_EQ(contents(path), "earlier, later");
}

TEST(SafeText, EscapesOnlyWhatATerminalWouldActOn) {
  EXPECT_EQ(printable("Zoë 東京 a\\b"), "Zoë 東京 a\\b");
  EXPECT_EQ(printable("\x1b[2J\n\x7f\xc2\x9b\xff"), R"(\x1b[2J\x0a\x7f\xc2\x9b\xff)");
}

TEST(SafeText, NumbersAndLoneSignsAreNoFormulas) {
  for (const char* plain : {"-1", "+1", "-2.5e-3", "+", "-", ">50K", "a=b"}) {
    EXPECT_EQ(csv_cell(plain), plain);
  }
  EXPECT_EQ(csv_cell("-1,5"), "\"-1,5\"");
  EXPECT_EQ(csv_cell("-inf"), "'-inf");
  EXPECT_EQ(csv_cell("\t=1"), "\"'\t=1\"");
  EXPECT_EQ(csv_cell("a;=1"), "\"a;=1\"");
}

}  // namespace
}  // namespace ogive
