// Ranks whose messages a C function carries, so that the C library links no MPI.
#include <ogive/errors.h>
#include <ogive/ranks.h>

#include "engine/capi/handles.h"

using namespace ogive;
using namespace ogive::capi;

namespace {

class CallbackRanks final : public Ranks {
 public:
  CallbackRanks(int rank, int size, OgiveExchange callback, void* user)
      : rank_(rank), size_(size), callback_(callback), user_(user) {}

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }

  void exchange(int partner, std::span<const std::byte> message, const Room& room) override {
    const auto call = [&](const void* out, Index out_bytes, void* in, Index in_bytes) {
      if (callback_(partner, out, out_bytes, in, in_bytes, user_) == 0) return;
      throw Error("the exchange with rank " + std::to_string(partner) + " failed");
    };
    const Index sending = std::ssize(message);
    Index coming = 0;
    call(&sending, sizeof sending, &coming, sizeof coming);
    call(message.data(), sending, room(coming), coming);
  }

 private:
  int rank_;
  int size_;
  OgiveExchange callback_;
  void* user_;
};

}  // namespace

OgiveStatus ogive_options_set_ranks(OgiveOptions* options, int32_t rank, int32_t size,
                                    OgiveExchange exchange, void* user) {
  return guarded([&] {
    auto& ranks = required(options, "options").training.solver.runtime.ranks;
    if (exchange != nullptr && (rank < 0 || rank >= size)) {
      throw BadArgument("the rank must be from 0 to one less than the size");
    }
    ranks =
        exchange != nullptr ? std::make_shared<CallbackRanks>(rank, size, exchange, user) : nullptr;
  });
}
