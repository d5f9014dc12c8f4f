#include "engine/io/input.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <ogive/errors.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "engine/runtime/memory_limit.h"

namespace ogive {
namespace {

// Pipes cannot be mapped, and a small file is read sooner than mapped.
constexpr Index kSmallestMapping = 256 << 10;

[[noreturn]] void fail(const std::string& name) {
  throw FileError(fmt::format("cannot read {}: {}", name, std::generic_category().message(errno)));
}

}  // namespace

void Input::fill(Index bytes) {
  // The spare room lets a read find the end of a file whose size was expected.
  constexpr Index kSpare = 4096;
  Index size = std::ssize(text);
  if (!more || size >= bytes) return;
  if (size > 0) std::memmove(window.data(), text.data(), size);
  while (more && size < bytes) {
    if (size == std::ssize(window)) {
      window.resize(std::min(std::max({2 * size, expected, kSpare}), bytes) + kSpare);
    }
    const auto got = static_cast<Index>(more(window.data() + size, window.size() - size));
    if (got == 0) more = nullptr;
    size += got;
  }
  text = {window.data(), static_cast<std::size_t>(size)};
}

Input open_bytes(std::string name, int descriptor) {
  if (descriptor < 0) fail(name);
  const std::shared_ptr<const void> closer(nullptr, [=](const void*) { close(descriptor); });
  struct stat status = {};
  if (fstat(descriptor, &status) != 0) fail(name);
  const Index size = S_ISREG(status.st_mode) ? status.st_size : 0;
  if (size >= kSmallestMapping && lseek(descriptor, 0, SEEK_CUR) == 0) {
    if (const Mapping file = map_file(descriptor, size); file.owner) {
      return {.name = std::move(name), .text = file.bytes, .mapping = file.owner};
    }
  }
  const auto more = [name, descriptor, closer](char* out, std::size_t room) -> std::size_t {
    while (true) {
      const ssize_t got = read(descriptor, out, room);
      if (got >= 0) return got;
      if (errno != EINTR) fail(name);
    }
  };
  Input input = {.name = std::move(name), .more = more, .expected = size};
  input.fill(size > 0 ? std::min(size + 1, kSmallestMapping) : 0);
  return input;
}

Input open_bytes(const std::string& path) {
  return path == "-" ? open_bytes("standard input", dup(STDIN_FILENO))
                     : open_bytes(path, open(path.c_str(), O_RDONLY | O_CLOEXEC));
}

}  // namespace ogive
