#include "engine/io/arrow_helper.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <ogive/errors.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstring>
#include <utility>

#include "engine/table/unicode.h"

namespace ogive {
namespace {

constexpr const char* kProgram = "ogive-arrow";

// A wheel puts both programs in one folder, which need not be on the PATH.
std::string helper_path() {
  std::array<char, PATH_MAX> own = {};
  if (readlink("/proc/self/exe", own.data(), own.size() - 1) < 0) return kProgram;
  std::string beside = own.data();
  beside.replace(beside.rfind('/') + 1, std::string::npos, kProgram);
  return access(beside.c_str(), X_OK) == 0 ? beside : kProgram;
}

class Helper {
 public:
  explicit Helper(std::string path) {
    std::array<int, 2> ends = {-1, -1};
    std::ignore = pipe2(ends.data(), O_CLOEXEC);
    output_ = open_bytes(path, ends[0]);
    fcntl(ends[1], F_SETPIPE_SZ, 1 << 20);
    messages_file_ = memfd_create(kProgram, MFD_CLOEXEC);
    messages_ = open_bytes(path, messages_file_);
    posix_spawn_file_actions_t actions = {};
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, messages_file_, STDERR_FILENO);
    std::string program = helper_path();
    const std::array<char*, 3> words = {program.data(), path.data(), nullptr};
    const int error =
        posix_spawnp(&process_, program.c_str(), &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (error == 0) return;
    throw InputError(fmt::format(
        "{} is a Parquet or Arrow file, which takes the program {} of Ogive's Python package; "
        "install that with pip install '.[arrow]' in Ogive's source folder, or save the data as "
        "CSV",
        path, kProgram));
  }
  Helper(const Helper&) = delete;
  Helper& operator=(const Helper&) = delete;
  ~Helper() {
    if (process_ != 0) kill(process_, SIGKILL);
    wait();
  }

  std::size_t read(char* out, std::size_t room) {
    const std::size_t got = output_.more(out, room);
    if (got > 0 || wait() == 0) return got;
    lseek(messages_file_, 0, SEEK_SET);
    messages_.fill(1);
    throw InputError(messages_.text.empty() ? output_.name + ": PyArrow was stopped"
                                            : std::string(trimmed(messages_.text)));
  }

 private:
  int wait() {
    int status = 0;
    while (process_ != 0 && waitpid(process_, &status, 0) < 0 && errno == EINTR) {
    }
    process_ = 0;
    return status;
  }

  Input output_;
  Input messages_;
  int messages_file_ = -1;
  pid_t process_ = 0;
};

// A table's header may begin PAR1 too, but not go on with the first byte of a Thrift record.
bool is_arrow(Input& input) {
  using std::literals::operator""sv;
  input.fill(8);
  return input.text.starts_with("PAR1\x15") || input.text.starts_with("ARROW1\0\0"sv) ||
         input.text.starts_with("\xFF\xFF\xFF\xFF");
}

Input through_helper(const std::string& path) {
  const auto helper = std::make_shared<Helper>(path);
  return {.name = path,
          .more = [helper](char* out, std::size_t room) { return helper->read(out, room); }};
}

ArrowReader arrow_reader = through_helper;

}  // namespace

void set_arrow_reader(ArrowReader reader) { arrow_reader = reader; }

Input open_data(const std::string& path) {
  if (arrow_reader != through_helper && path.starts_with("<Arrow data ")) return arrow_reader(path);
  Input input = open_bytes(path);
  if (!is_arrow(input)) return input;
  struct stat status = {};
  if (path == "-" || stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
    throw InputError(
        fmt::format("{} holds Parquet or Arrow data, which must be given as a file", input.name));
  }
  return arrow_reader(path);
}

}  // namespace ogive
