// The butterfly, and how errors travel along it.
#include <fmt/core.h>
#include <ogive/errors.h>
#include <ogive/ranks.h>

#include <bit>
#include <utility>

#include "engine/runtime/memory_room.h"
#include "engine/runtime/peers_message.h"

namespace ogive {
namespace {

constexpr const char* kOutOfStep =
    "the ranks are out of step; each must make the same calls with the same options";

}  // namespace

Peers::Message Peers::trade(int partner, Message& own) const {
  own.body.push_back(std::bit_cast<double>(own.status));
  Message other;
  const std::span<const std::byte> bytes = std::as_bytes(std::span(own.body));
  ranks_->exchange(partner, bytes, [&](std::size_t count) {
    other.body.resize((count + sizeof(double) - 1) / sizeof(double));
    return reinterpret_cast<std::byte*>(other.body.data());
  });
  ++ranks_->sent_.messages;
  ranks_->sent_.bytes += std::ssize(bytes);
  own.body.pop_back();
  if (other.body.empty()) throw Error(kOutOfStep);
  other.status = std::bit_cast<Message::Status>(other.body.back());
  other.body.pop_back();
  return other;
}

Peers::Message Peers::butterfly(Message own, const Join& join) const {
  const auto fold = [&](Message earlier, Message later) {
    const bool finished = earlier.status.finished && later.status.finished;
    if (later.failed() &&
        (!earlier.failed() || (earlier.status.relayed && !later.status.relayed))) {
      earlier = std::move(later);
    } else if (!earlier.failed()) {
      try {
        if (earlier.status.finished != later.status.finished) throw Error(kOutOfStep);
        if (!finished && !join(earlier.body, later.body)) throw Error(kOutOfStep);
      } catch (...) {
        earlier = report(std::current_exception());
      }
    }
    earlier.status.finished = finished;
    return earlier;
  };
  // Beyond a power of two, the first ranks pair up, and the even one of each pair acts for both.
  const int seats = static_cast<int>(std::bit_floor(static_cast<unsigned>(size())));
  const int pairs = size() - seats;
  const bool paired = rank() < 2 * pairs;
  Message nothing;
  if (paired && rank() % 2 == 1) {
    std::ignore = trade(rank() - 1, own);
    return trade(rank() - 1, nothing);
  }
  if (paired) own = fold(std::move(own), trade(rank() + 1, nothing));
  const int seat = paired ? rank() / 2 : rank() - pairs;
  for (int width = 1; width < seats; width *= 2) {
    const int facing = seat ^ width;
    Message other = trade(facing < pairs ? 2 * facing : facing + pairs, own);
    own = seat < facing ? fold(std::move(own), std::move(other))
                        : fold(std::move(other), std::move(own));
  }
  if (paired) std::ignore = trade(rank() + 1, own);
  return own;
}

Peers::Message Peers::report(const std::exception_ptr& error) const {
  using Failure = Message::Failure;
  const auto message = [&](Failure failure, std::string_view text) {
    return Message{packed_text(text), {rank(), failure, error == ranks_->relayed_}};
  };
  try {
    std::rethrow_exception(error);
  } catch (const InputError& thrown) {
    return message(Failure::input, thrown.what());
  } catch (const OptionError& thrown) {
    return message(Failure::option, thrown.what());
  } catch (const FileError& thrown) {
    return message(Failure::file, thrown.what());
  } catch (const Cancelled&) {
    return message(Failure::cancelled, "");
  } catch (const Retry&) {
    return message(Failure::retry, "");
  } catch (const std::bad_alloc& thrown) {
    return message(Failure::other, message_of(thrown));
  } catch (const std::exception& thrown) {
    return message(Failure::other, thrown.what());
  } catch (...) {
    return message(Failure::other, "an unknown error");
  }
}

void Peers::raise(const Message& failure, const std::exception_ptr& own) const {
  using Failure = Message::Failure;
  std::string text = unpacked_text(failure.body);
  if (own) {
    const Message mine = report(own);
    if (mine.status.failure == failure.status.failure && unpacked_text(mine.body) == text) {
      std::rethrow_exception(own);
    }
  }
  if (!failure.status.relayed) text += fmt::format(" (on rank {})", failure.status.failed_rank);
  const auto copy = [&] {
    switch (failure.status.failure) {
      case Failure::input:
        return std::make_exception_ptr(InputError(text));
      case Failure::option:
        return std::make_exception_ptr(OptionError(text));
      case Failure::file:
        return std::make_exception_ptr(FileError(text));
      case Failure::cancelled:
        return std::make_exception_ptr(Cancelled());
      case Failure::retry:
        return std::make_exception_ptr(Retry());
      default:
        return std::make_exception_ptr(Error(text));
    }
  };
  std::rethrow_exception(ranks_->relayed_ = copy());
}

Vector Peers::combine(const std::function<Vector()>& work, const Join& join) const {
  if (ranks_ == nullptr) return work();
  Message own;
  std::exception_ptr error;
  try {
    own.body = work();
  } catch (...) {
    own = report(error = std::current_exception());
  }
  Message all = butterfly(std::move(own), join);
  if (all.failed()) raise(all, error);
  return std::move(all.body);
}

void Peers::run_together(const std::function<void()>& work) const {
  if (ranks_ == nullptr || std::exchange(ranks_->at_work_, true)) return work();
  Message last;
  std::exception_ptr error;
  try {
    work();
  } catch (...) {
    last = report(error = std::current_exception());
  }
  ranks_->at_work_ = false;
  // Ranks that are still at work receive the error in their next call, and then come here too.
  do {
    last.status.finished = true;
    last = butterfly(std::move(last), {});
  } while (!last.status.finished);
  if (last.failed()) raise(last, error);
}

}  // namespace ogive
