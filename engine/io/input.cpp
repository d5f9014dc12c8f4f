#include "engine/io/input.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <ogive/errors.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace ogive {
namespace {

[[noreturn]] void fail(const Input& input) {
  throw FileError(
      fmt::format("cannot read {}: {}", input.name, std::generic_category().message(errno)));
}

// Pipes cannot be mapped, and a small file is read sooner than mapped.
bool map(int file, std::size_t size, Input& input) {
  constexpr std::size_t kSmallestMapping = 256 << 10;
  if (size < kSmallestMapping || lseek(file, 0, SEEK_CUR) != 0) return false;
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  if (start == MAP_FAILED) return false;
  input.owner = std::shared_ptr<void>(start, [size](void* memory) { munmap(memory, size); });
  input.text = {static_cast<const char*>(start), size};
  return true;
}

void read_to_end(int file, std::size_t expected, Input& input) {
  Buffer<char> bytes(expected + 4096);
  std::size_t size = 0;
  while (true) {
    if (size == bytes.size()) bytes.resize(2 * size);
    const ssize_t got = read(file, bytes.data() + size, bytes.size() - size);
    if (got == 0) break;
    if (got < 0 && errno != EINTR) fail(input);
    if (got > 0) size += got;
  }
  bytes.resize(size);
  input.replace_text(std::move(bytes));
}

}  // namespace

Input open_input(const std::string& path, const std::string& encoding) {
  Input input = {.name = path == "-" ? "standard input" : path};
  int file = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) fail(input);
  const std::unique_ptr<int, void (*)(const int*)> closer(&file, [](const int* fd) { close(*fd); });
  struct stat status = {};
  if (fstat(file, &status) != 0) fail(input);
  const std::size_t size = S_ISREG(status.st_mode) ? status.st_size : 0;
  if (!map(file, size, input)) read_to_end(file, size, input);
  unpack(input);
  decode(input, encoding);
  return input;
}

}  // namespace ogive
