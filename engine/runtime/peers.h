// What ranks do together. Every rank must make the same calls in the same order. With no other
// rank, each call is the plain local one.
//
// All of them exchange messages in the same pattern, a butterfly of log2(ranks) rounds. So a rank
// that has failed can answer whichever call the others make next, with its error in place of data.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/runtime/ordered_merge.h"

namespace ogive {

/// Thrown by a kernel to have its pass made again in another way. Like the errors of
/// <ogive/errors.h>, it keeps its type on other ranks.
struct Retry : std::exception {};

class Peers {
 public:
  explicit Peers(Ranks* ranks);
  explicit Peers(const RuntimeOptions& runtime) : Peers(runtime.ranks.get()) {}
  explicit Peers(const Executor& executor) : Peers(executor.ranks()) {}

  [[nodiscard]] int rank() const;
  [[nodiscard]] int size() const;

  /// Folds every rank's vector in rank order, along a fixed tree. All receive the same bits.
  [[nodiscard]] Vector merge(Vector own, const Merge& fold = add_to) const;
  /// The same for what `work` returns. If it throws on any rank, this throws on all.
  Vector merge_results(const std::function<Vector()>& work,  // NOLINT(*-use-nodiscard)
                       const Merge& fold = add_to) const;
  [[nodiscard]] bool any(bool own) const;
  /// The sum of `count` over the lower ranks.
  [[nodiscard]] Index first_of(Index count) const;
  /// Every rank's value, in rank order. Lengths may differ.
  [[nodiscard]] std::vector<Vector> gather(Vector own) const;
  [[nodiscard]] std::vector<std::string> gather(const std::string& own) const;
  /// Sends `parcels[r]` to rank r, and returns what each rank sent here.
  [[nodiscard]] std::vector<Vector> deal(std::vector<Vector> parcels) const;

  /// Returns what `work` does. An error that leaves it on any rank, wherever the others are in it,
  /// is thrown on all. Every public function that makes the calls above runs inside this.
  template <class Work>
  auto together(const Work& work) const {  // NOLINT(*-use-nodiscard)
    std::optional<decltype(work())> result;
    run_together([&] { result.emplace(work()); });
    return std::move(*result);
  }
  void run_together(const std::function<void()>& work) const;

 private:
  struct Message;
  /// Returns false if the two do not fit together.
  using Join = std::function<bool(Vector& earlier, ConstSpan later)>;

  [[nodiscard]] Vector combine(const std::function<Vector()>& work, const Join& join) const;
  [[nodiscard]] Message butterfly(Message own, const Join& join) const;
  [[nodiscard]] Message trade(int partner, Message& own) const;
  [[nodiscard]] Message report(const std::exception_ptr& error) const;
  [[noreturn]] void raise(const Message& failure, const std::exception_ptr& own) const;

  Ranks* ranks_;
};

}  // namespace ogive
