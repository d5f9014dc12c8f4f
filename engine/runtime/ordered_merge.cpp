#include "engine/runtime/ordered_merge.h"

#include <algorithm>
#include <mutex>
#include <optional>
#include <utility>

#include "engine/runtime/memory_room.h"

namespace ogive {
namespace {

// Of two sibling subtrees, the one that finishes first waits here, and the other does the merge.
class MergeTree {
 public:
  MergeTree(Index parts, Index size) : waiting_(parts), size_(size) {}

  Vector zeros() {
    Vector partial;
    if (const std::lock_guard lock(mutex_); !spare_.empty()) {
      partial = std::move(spare_.back());
      spare_.pop_back();
    }
    partial.assign(size_, 0.0);
    return partial;
  }

  void finish(Index part, Vector partial, const Merge& merge) {
    const Index parts = std::ssize(waiting_);
    Index first = part;
    for (Index width = 1; width < parts; width *= 2) {
      const Index later_first = first | width;
      const bool is_later = first == later_first;
      first &= ~width;
      if (later_first >= parts) continue;
      std::optional<Vector> sibling = meet(later_first, partial);
      if (!sibling) return;
      if (is_later) partial.swap(*sibling);
      merge(partial, *sibling);
      const std::lock_guard lock(mutex_);
      spare_.push_back(std::move(*sibling));
    }
    result_ = std::move(partial);
  }

  Vector take_result() { return std::move(result_); }

 private:
  // A pair of siblings is named by the first part of the later one, which no other pair shares.
  std::optional<Vector> meet(Index pair, Vector& partial) {
    const std::lock_guard lock(mutex_);
    if (waiting_[pair]) return std::exchange(waiting_[pair], std::nullopt);
    waiting_[pair] = std::move(partial);
    return std::nullopt;
  }

  std::vector<std::optional<Vector>> waiting_;
  Index size_;
  std::vector<Vector> spare_;
  Vector result_;
  std::mutex mutex_;
};

}  // namespace

void add_to(Span earlier, ConstSpan later) {
  std::transform(earlier.begin(), earlier.end(), later.begin(), earlier.begin(), std::plus{});
}

Vector ordered_merge(const Executor& executor, Index parts, double nanoseconds, Index size,
                     const std::function<void(Index, Span)>& fill, const Merge& merge) {
  if (parts == 0) return Vector(size);
  // Every pass comes here, so a solver whose memory grows is stopped while there is some left.
  const auto copies = static_cast<double>(std::min<Index>(parts, executor.threads()) + 2);
  require_memory(copies * static_cast<double>(size) * sizeof(double), "a pass over the rows",
                 "use fewer columns, classes or threads");
  MergeTree tree(parts, size);
  executor.for_each(parts, nanoseconds, [&](Index part) {
    Vector partial = tree.zeros();
    fill(part, partial);
    tree.finish(part, std::move(partial), merge);
  });
  return tree.take_result();
}

}  // namespace ogive
