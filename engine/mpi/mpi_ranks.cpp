#include <ogive/errors.h>
#include <ogive/mpi.h>

#include <limits>
#include <string>

namespace ogive {
namespace {

// MPI counts in an int. Counting words, not bytes, lets a message have 16 GB.
constexpr std::size_t kWord = sizeof(std::uint64_t);
constexpr int kTag = 0;

bool is_running() {
  int begun = 0;
  int ended = 0;
  MPI_Initialized(&begun);
  MPI_Finalized(&ended);
  return begun != 0 && ended == 0;
}

class MpiRanks final : public Ranks {
 public:
  explicit MpiRanks(MPI_Comm given) {
    if (MPI_Comm_dup(given, &communicator_) != MPI_SUCCESS) {
      throw OptionError("the MPI communicator cannot be duplicated");
    }
    MPI_Comm_rank(communicator_, &rank_);
    MPI_Comm_size(communicator_, &size_);
  }
  MpiRanks(const MpiRanks&) = delete;
  MpiRanks& operator=(const MpiRanks&) = delete;
  ~MpiRanks() override {
    if (is_running()) MPI_Comm_free(&communicator_);
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }

  void exchange(int partner, std::span<const std::byte> message, const Room& room) override {
    if (message.size() / kWord > std::numeric_limits<int>::max()) {
      throw Error("a message between ranks is over the limit of 16 GB");
    }
    MPI_Request sending = MPI_REQUEST_NULL;
    MPI_Status status;
    int words = 0;
    // NOLINTBEGIN(*-mpi.MPI-Checker): after a failure there is no send left to wait for.
    check(MPI_Isend(message.data(), static_cast<int>(message.size() / kWord), MPI_UINT64_T, partner,
                    kTag, communicator_, &sending));
    check(MPI_Probe(partner, kTag, communicator_, &status));
    check(MPI_Get_count(&status, MPI_UINT64_T, &words));
    check(
        MPI_Recv(room(words * kWord), words, MPI_UINT64_T, partner, kTag, communicator_, &status));
    check(MPI_Wait(&sending, &status));
    // NOLINTEND(*-mpi.MPI-Checker)
  }

 private:
  // Reached only where the host has asked MPI to return its errors, and not to end the job.
  static void check(int code) {
    if (code == MPI_SUCCESS) return;
    std::string text(MPI_MAX_ERROR_STRING, '\0');
    int length = 0;
    MPI_Error_string(code, text.data(), &length);
    throw Error("MPI failed: " + text.substr(0, length));
  }

  MPI_Comm communicator_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace

std::shared_ptr<Ranks> mpi_ranks(MPI_Comm communicator) {
  if (!is_running()) throw OptionError("MPI is not running; call MPI_Init_thread first");
  int between_groups = 0;
  if (communicator != MPI_COMM_NULL) MPI_Comm_test_inter(communicator, &between_groups);
  if (communicator == MPI_COMM_NULL || between_groups != 0) {
    throw OptionError("the MPI communicator must be an intra-communicator, and not null");
  }
  return std::make_shared<MpiRanks>(communicator);
}

}  // namespace ogive
