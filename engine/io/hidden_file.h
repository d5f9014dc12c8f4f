// The name that a new file has just before it takes another's place.
#pragma once

#include <filesystem>
#include <functional>

namespace ogive {

/// A name beside a destination, such as `.ogive-1f0c93a2d45b67e8-0`. Its file is locked while its
/// writer lives, so the next write to that destination can tell one that a kill left, and deletes
/// it.
class HiddenFile {
 public:
  /// Makes a file of that name, which must be new. Returns its descriptor, or -1 with `errno` set.
  using Make = std::function<int(const std::filesystem::path&)>;

  HiddenFile() = default;
  HiddenFile(const HiddenFile&) = delete;
  HiddenFile& operator=(const HiddenFile&) = delete;
  ~HiddenFile() { remove(); }

  [[nodiscard]] bool exists() const { return !name_.empty(); }
  /// These return false, with `errno` set, if the system refuses.
  bool create(const std::filesystem::path& destination, const Make& make);
  bool move_to(const std::filesystem::path& destination);
  void remove() noexcept;

 private:
  std::filesystem::path name_;
};

/// For a program that is about to end without unwinding; safe in a signal handler. Threads that
/// then come to name a file wait for that end.
void delete_hidden_files() noexcept;

}  // namespace ogive
