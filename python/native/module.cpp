#include <ogive/errors.h>
#include <ogive/runtime_options.h>

#include "engine/runtime/memory_room.h"
#include "python/native/bindings.h"

namespace nb = nanobind;

NB_MODULE(_core, module) {
  using namespace ogive::python;
  // Models that a program still holds at its exit are no leak.
  nb::set_leak_warnings(false);
  module.attr("version") = OGIVE_VERSION;
  module.def("default_threads", ogive::default_threads);

  const nb::exception<ogive::InputError> input(module, "InputError", PyExc_ValueError);
  const nb::exception<ogive::OptionError> option(module, "OptionError", PyExc_ValueError);
  const nb::exception<ogive::FileError> file(module, "FileError", PyExc_OSError);
  input.attr("__doc__") = "Data or a file that cannot be used.";
  option.attr("__doc__") = "An option out of range, or options that do not suit each other.";
  file.attr("__doc__") = "The system refused to open, read or write a file.";
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const std::bad_alloc& error) {
      PyErr_SetString(PyExc_MemoryError, ogive::message_of(error));
    }
  });

  bind_options(module);
  bind_ranks(module);
  bind_tables(module);
  bind_model(module);
  bind_regression(module);
  bind_scores(module);
  bind_bayes(module);
  bind_bayes_parameters(module);
  bind_read(module);
  bind_estimate(module);
  bind_maximize(module);
}
