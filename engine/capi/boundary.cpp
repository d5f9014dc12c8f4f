#include "engine/capi/boundary.h"

#include <fmt/core.h>
#include <ogive/errors.h>
#include <ogive/option_table.h>

#include <algorithm>
#include <new>

#include "engine/io/safe_text.h"
#include "engine/runtime/memory_room.h"

namespace ogive::capi {
namespace {

constexpr const char* kNoMemory = "there is not enough memory";

thread_local std::string error_text;
thread_local const char* last_error = "";
thread_local std::string last_notes;

OgiveStatus fail(OgiveStatus status, std::string_view message) noexcept {
  try {
    error_text = printable(message);
    last_error = error_text.c_str();
  } catch (...) {
    last_error = kNoMemory;
  }
  return status;
}

}  // namespace

OgiveStatus status_of_exception() noexcept {
  try {
    throw;
  } catch (const InputError& error) {
    return fail(OGIVE_BAD_INPUT, error.what());
  } catch (const OptionError& error) {
    return fail(OGIVE_BAD_OPTION, error.what());
  } catch (const FileError& error) {
    return fail(OGIVE_FILE_ERROR, error.what());
  } catch (const Cancelled& error) {
    return fail(OGIVE_CANCELLED, error.what());
  } catch (const BadArgument& error) {
    return fail(OGIVE_BAD_ARGUMENT, error.what());
  } catch (const std::bad_alloc& error) {
    return fail(OGIVE_OUT_OF_MEMORY, message_of(error));
  } catch (const std::length_error&) {
    return fail(OGIVE_OUT_OF_MEMORY, kNoMemory);
  } catch (const std::exception& error) {
    return fail(OGIVE_INTERNAL_ERROR, error.what());
  } catch (...) {
    return fail(OGIVE_INTERNAL_ERROR, "an exception of unknown type");
  }
}

void require_room(const void* out, Index room, Index rows, Index columns) {
  if (rows < 0) throw BadArgument("the number of rows is negative");
  if (rows == 0 || columns == 0) return;
  if (out == nullptr) throw BadArgument("out is NULL");
  if (room / columns < rows) {
    throw BadArgument(
        fmt::format("out has room for {}, but the result is {} x {}", room, rows, columns));
  }
}

OgiveStatus status_of(const Summary& summary) {
  if (summary.converged()) return OGIVE_OK;
  return fail(summary.stop == Stop::cancelled ? OGIVE_CANCELLED : OGIVE_NOT_CONVERGED,
              summary.reason);
}

void set_notes(const Notes& notes) {
  last_notes.clear();
  for (const std::string& note : notes) last_notes.append(note).push_back('\n');
}

OgiveSummary view_of(const Summary& summary) {
  return {.solver = summary.solver.c_str(),
          .stop = name_of(summary.stop).data(),  // A whole literal, so it ends in a zero.
          .reason = summary.reason.c_str(),
          .converged = summary.converged() ? 1 : 0,
          .iterations = summary.iterations,
          .passes = summary.passes,
          .objective = summary.objective,
          .gap = summary.gap,
          .seconds = summary.seconds};
}

char* new_text(const std::function<void(const TextSink&)>& write) {
  std::string text;
  write([&](std::string_view piece) {
    text += piece;
    return true;
  });
  char* copy = new char[text.size() + 1];
  std::copy_n(text.c_str(), text.size() + 1, copy);
  return copy;
}

char* new_report(std::int32_t format, const std::function<std::string()>& as_text,
                 const std::function<void(const TextSink&)>& as_json) {
  if (format == OGIVE_JSON) return new_text(as_json);
  if (format != OGIVE_TEXT) throw BadArgument("format is neither OGIVE_TEXT nor OGIVE_JSON");
  return new_text([&](const TextSink& sink) { sink(as_text()); });
}

}  // namespace ogive::capi

const char* ogive_version() { return OGIVE_VERSION; }
const char* ogive_last_error() { return ogive::capi::last_error; }
const char* ogive_last_notes() { return ogive::capi::last_notes.c_str(); }
void ogive_text_free(char* text) { delete[] text; }
