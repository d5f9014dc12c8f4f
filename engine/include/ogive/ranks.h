// Fitting across processes, each of which holds a share of the rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <span>

namespace ogive {

/// A process's link to the others. `mpi_ranks` in <ogive/mpi.h> makes one from an MPI communicator;
/// any other transport needs only the three virtual functions.
///
/// With one in `RuntimeOptions`, every rank makes the same calls with the same options, on its own
/// rows, which count as following those of the lower ranks. Fits and metrics then cover all the
/// rows and are the same on every rank, and an error on one rank is thrown on all. Predictions are
/// for a rank's own rows, and need no other rank. Used from the calling thread only.
class Ranks {
 public:
  /// Returns the place for a message of so many bytes.
  using Room = std::function<std::byte*(std::size_t bytes)>;

  struct Traffic {
    std::int64_t messages = 0;
    std::int64_t bytes = 0;
  };

  virtual ~Ranks() = default;

  /// From 0 to `size() - 1`.
  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;
  /// Sends a message to `partner`, and waits for the one that it sends in its matching call.
  /// Their sizes are multiples of 8 bytes. `room` is called once.
  virtual void exchange(int partner, std::span<const std::byte> message, const Room& room) = 0;

  /// What this rank has sent so far.
  [[nodiscard]] Traffic sent() const { return sent_; }

 private:
  friend class Peers;

  Traffic sent_;
  bool at_work_ = false;
  /// The last error that was thrown here on behalf of another rank.
  std::exception_ptr relayed_;
};

}  // namespace ogive
