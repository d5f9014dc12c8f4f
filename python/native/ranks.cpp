#include "python/native/ranks.h"

#include <ogive/errors.h>

#include <cstring>

#include "engine/runtime/peers.h"
#include "python/native/bindings.h"

namespace ogive::python {
namespace {

namespace nb = nanobind;

class PythonRanks final : public Ranks {
 public:
  PythonRanks(int rank, int size, nb::callable swap)
      : rank_(rank), size_(size), swap_(std::move(swap)) {}

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }

  void exchange(int partner, std::span<const std::byte> message, const Room& room) override {
    const nb::gil_scoped_acquire locked;
    const auto answer =
        nb::cast<nb::bytes>(swap_(partner, nb::bytes(message.data(), message.size())));
    std::memcpy(room(answer.size()), answer.data(), answer.size());
  }

 private:
  int rank_;
  int size_;
  nb::callable swap_;
};

nb::list gather(PythonRanks& ranks, const nb::bytes& own) {
  nb::list each;
  for (const std::string& bytes : Peers(&ranks).gather(std::string(own.c_str(), own.size()))) {
    each.append(nb::bytes(bytes.data(), bytes.size()));
  }
  return each;
}

// A rank raises its own exception if it has one, and otherwise the text of another's.
nb::object together(PythonRanks& ranks, const nb::callable& work) {
  std::exception_ptr own;
  try {
    return Peers(&ranks).together([&] {
      try {
        return work();
      } catch (const nb::python_error& error) {
        own = std::current_exception();
        throw InputError(nb::repr(error.value()).c_str());
      }
    });
  } catch (const Error&) {
    if (own) std::rethrow_exception(own);
    throw;
  }
}

}  // namespace

std::shared_ptr<Ranks> ranks_in(nb::handle ranks) {
  return {std::shared_ptr<void>(), ranks.is_none() ? nullptr : nb::cast<PythonRanks*>(ranks)};
}

void bind_ranks(nb::module_& module) {
  nb::class_<PythonRanks>(module, "Ranks")
      .def(nb::init<int, int, nb::callable>())
      .def("gather", gather)
      .def("together", together);
}

}  // namespace ogive::python
