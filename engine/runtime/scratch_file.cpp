#include "engine/runtime/scratch_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/magic.h>
#include <ogive/errors.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>
#include <vector>

namespace ogive {
namespace {

bool is_in_memory(const char* folder) {
  struct statfs status = {};
  return statfs(folder, &status) == 0 &&
         (status.f_type == TMPFS_MAGIC || status.f_type == RAMFS_MAGIC);
}

std::vector<const char*> folders() {
  const char* given = std::getenv("TMPDIR");  // NOLINT(concurrency-mt-unsafe)
  if (given != nullptr && *given != '\0') return {given};
  std::vector<const char*> usual = {"/tmp", "/var/tmp", "."};
  std::erase_if(usual, is_in_memory);
  return usual;
}

int open_nameless(const char* folder) {
  int descriptor = open(folder, O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, 0600);
  if (descriptor >= 0) return descriptor;
  // Not every file system has O_TMPFILE.
  std::string name = fmt::format("{}/ogive-XXXXXX", folder);
  descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor >= 0) unlink(name.c_str());
  return descriptor;
}

}  // namespace

int open_scratch_file(std::size_t size) {
  std::string causes;
  for (const char* folder : folders()) {
    const int descriptor = open_nameless(folder);
    int error = descriptor < 0 ? errno : EINTR;
    while (error == EINTR) error = posix_fallocate(descriptor, 0, static_cast<off_t>(size));
    if (error == 0) return descriptor;
    if (descriptor >= 0) close(descriptor);
    causes += fmt::format("; {}: {}", folder, std::generic_category().message(error));
  }
  throw FileError(fmt::format(
      "the data does not fit in memory, and a temporary file of {} MiB cannot be made{}; set "
      "TMPDIR to a folder on a disk with room, or raise --memory",
      (size >> 20) + 1, causes));
}

}  // namespace ogive
