#include "engine/io/hidden_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>

#include "engine/runtime/checksum.h"

namespace ogive {
namespace {

// Some file systems number a file anew each time, which looks like a race that is never won.
constexpr int kRaces = 8;

// A command has three at most. Those of a host with more are left to the next write.
std::array<std::atomic<const char*>, 8> hidden_names;
std::atomic<int> threads_naming = 0;
std::atomic<bool> process_ending = false;

// While this lives, `delete_hidden_files` cannot run: not in this thread, nor in another.
class Naming {
 public:
  Naming() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &earlier_);
    ++threads_naming;
    if (!process_ending) return;
    --threads_naming;
    while (true) pause();
  }
  Naming(const Naming&) = delete;
  Naming& operator=(const Naming&) = delete;
  ~Naming() {
    --threads_naming;
    pthread_sigmask(SIG_SETMASK, &earlier_, nullptr);
  }

 private:
  sigset_t earlier_ = {};
};

void replace_hidden_name(const char* earlier, const char* later) {
  for (std::atomic<const char*>& slot : hidden_names) {
    if (const char* expected = earlier; slot.compare_exchange_strong(expected, later)) return;
  }
}

bool has_name(int descriptor, const std::filesystem::path& name) {
  struct stat opened = {};
  struct stat named = {};
  return fstat(descriptor, &opened) == 0 && lstat(name.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

void delete_if_abandoned(const std::filesystem::path& name) {
  const int descriptor = open(name.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return;
  if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 && has_name(descriptor, name)) unlink(name.c_str());
  close(descriptor);
}

// With the host's name, since a lock on a shared folder may not show on other machines.
std::uint64_t tag_of(const std::filesystem::path& destination) {
  std::array<char, 256> host = {};
  gethostname(host.data(), host.size() - 1);
  return checksum(host.data() + ('/' + destination.filename().string()));
}

}  // namespace

void HiddenFile::remove() noexcept {
  if (!exists()) return;
  const Naming naming;
  unlink(name_.c_str());
  replace_hidden_name(name_.c_str(), nullptr);
  name_.clear();
}

bool HiddenFile::create(const std::filesystem::path& destination, const Make& make) {
  for (int attempt = 0; !exists(); ++attempt) {
    std::filesystem::path name =
        destination.parent_path() / fmt::format(".ogive-{:016x}-{}", tag_of(destination), attempt);
    delete_if_abandoned(name);
    const Naming naming;
    const int descriptor = make(name);
    if (descriptor < 0 && errno != EEXIST) return false;
    if (descriptor < 0) continue;
    // Before it is locked, another writer may take it for abandoned.
    const bool locked = flock(descriptor, LOCK_EX | LOCK_NB) == 0;
    if (locked ? !has_name(descriptor, name) && attempt < kRaces : errno == EWOULDBLOCK) continue;
    name_ = std::move(name);
    replace_hidden_name(nullptr, name_.c_str());
  }
  return true;
}

bool HiddenFile::move_to(const std::filesystem::path& destination) {
  const Naming naming;
  if (rename(name_.c_str(), destination.c_str()) != 0) return false;
  replace_hidden_name(name_.c_str(), nullptr);
  name_.clear();
  return true;
}

void delete_hidden_files() noexcept {
  process_ending = true;
  while (threads_naming > 0) continue;
  for (std::atomic<const char*>& slot : hidden_names) {
    if (const char* name = slot.exchange(nullptr)) unlink(name);
  }
}

}  // namespace ogive
