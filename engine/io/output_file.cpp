#include "engine/io/output_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <ogive/errors.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <optional>
#include <system_error>
#include <utility>

namespace ogive {
namespace {

namespace fs = std::filesystem;

constexpr int kMostLinks = 40;  // Linux's own limit.
constexpr mode_t kNewFileMode = 0666;

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

// Reopening /dev/fd/N would lose the position that the shell's `>>` or earlier output left.
std::optional<int> named_descriptor(const fs::path& path) {
  std::error_code ignored;
  const std::string name = path.filename();
  int descriptor = 0;
  if (std::from_chars(name.data(), name.data() + name.size(), descriptor).ec != std::errc() ||
      !fs::equivalent(folder_of(path), "/dev/fd", ignored)) {
    return std::nullopt;
  }
  return descriptor;
}

// Unlike `canonical`, this follows a link to a file that does not exist yet.
fs::path follow_links(fs::path path) {
  for (int links = 0; links < kMostLinks && !named_descriptor(path); ++links) {
    std::error_code not_a_link;
    const fs::path target = fs::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / target;
  }
  return path;
}

// Fails if the name is taken.
bool give_name(int descriptor, const fs::path& name) {
  const std::string link = fmt::format("/proc/self/fd/{}", descriptor);
  return linkat(AT_FDCWD, link.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

}  // namespace

OutputFile::OutputFile(const fs::path& path) : name_(path == "-" ? "standard output" : path) {
  if (path.empty()) throw FileError("cannot write a file with an empty name");
  const fs::path target = follow_links(path);
  struct stat earlier = {};
  if (const auto given = path == "-" ? STDOUT_FILENO : named_descriptor(target)) {
    standard_output_ = *given == STDOUT_FILENO;
    descriptor_ = fcntl(*given, F_DUPFD_CLOEXEC, 0);
  } else if (const bool exists = stat(target.c_str(), &earlier) == 0; !exists && errno != ENOENT) {
    fail();
  } else if (exists && !S_ISREG(earlier.st_mode)) {
    descriptor_ = open(target.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    // A rename would replace even a read-only file.
    if (exists && faccessat(AT_FDCWD, target.c_str(), W_OK, AT_EACCESS) != 0) fail();
    destination_ = target;
    replaces_ = exists;
    open_temporary();
  }
  if (descriptor_ < 0) fail();
  if (replaces_) {
    // Only root may give a file away, and some file systems have no permissions.
    std::ignore = fchown(descriptor_, earlier.st_uid, earlier.st_gid) == 0 ||
                  fchown(descriptor_, static_cast<uid_t>(-1), earlier.st_gid) == 0;
    fchmod(descriptor_, earlier.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
  }
}

OutputFile::~OutputFile() {
  // First, since closing unlocks it, and its name could then become another writer's.
  hidden_.remove();
  if (descriptor_ >= 0) close(descriptor_);
}

void OutputFile::open_temporary() {
#ifdef O_TMPFILE
  // Giving the file a name later needs /proc.
  if (access("/proc/self/fd", F_OK) == 0) {
    descriptor_ =
        open(folder_of(destination_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kNewFileMode);
    // Locked before it has a name, since a nameless file can be given only one.
    if (descriptor_ >= 0) flock(descriptor_, LOCK_EX);
  }
#endif
  // NFS, for one, has no nameless files.
  const auto create = [&](const fs::path& name) {
    if (descriptor_ >= 0) close(descriptor_);
    return descriptor_ = open(name.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, kNewFileMode);
  };
  if (descriptor_ < 0 && !hidden_.create(destination_, create)) fail();
}

bool OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno == EPIPE) {
      return false;
    } else if (errno == EAGAIN) {
      pollfd ready = {.fd = descriptor_, .events = POLLOUT, .revents = 0};
      poll(&ready, 1, -1);
    } else if (errno != EINTR) {
      fail();
    }
  }
  return true;
}

void OutputFile::stage() {
  if (destination_.empty() || std::exchange(staged_, true)) return;
  // Waiting for the disk takes milliseconds, so it is kept for when there is something to lose.
  if (replaces_ && fsync(descriptor_) != 0) fail();
  // NFS reports a failed write when any copy of the descriptor is closed.
  if (hidden_.exists() && close(dup(descriptor_)) != 0) fail();
  if (replaces_) hide();
}

// No system call gives a nameless file the place of another.
void OutputFile::hide() {
  const auto link = [&](const fs::path& name) {
    return give_name(descriptor_, name) ? descriptor_ : -1;
  };
  if (!hidden_.exists() && !hidden_.create(destination_, link)) fail();
}

void OutputFile::commit() {
  stage();
  if (destination_.empty() || (!hidden_.exists() && give_name(descriptor_, destination_))) return;
  hide();
  if (!hidden_.move_to(destination_)) fail();
}

void OutputFile::fail() const {
  const std::string cause = std::generic_category().message(errno);
  throw FileError(fmt::format("cannot write {}: {}", name_, cause));
}

}  // namespace ogive
