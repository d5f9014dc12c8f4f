// Where C meets C++: errors become statuses, and arguments are checked.
#pragma once

#include <ogive/c_api.h>
#include <ogive/summary.h>
#include <ogive/table.h>
#include <ogive/text_sink.h>

#include <functional>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace ogive::capi {

class BadArgument : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// Records the message of the exception that is being handled.
OgiveStatus status_of_exception() noexcept;

/// Runs `work`, which may return a status. No exception gets past.
template <class Work>
OgiveStatus guarded(const Work& work) noexcept {
  try {
    if constexpr (std::is_void_v<decltype(work())>) {
      work();
      return OGIVE_OK;
    } else {
      return work();
    }
  } catch (...) {
    return status_of_exception();
  }
}

template <class Value>
Value& required(Value* pointer, const char* name) {
  if (pointer == nullptr) throw BadArgument(std::string(name) + " is NULL");
  return *pointer;
}
inline std::string required_text(const char* text, const char* name) {
  return &required(text, name);
}

/// Sets `*out` to the new handle or text that `make` returns, or to null if that fails.
template <class Made, class Make>
OgiveStatus created(Made** out, const Make& make) noexcept {
  return guarded([&] {
    required(out, "the place for the result") = nullptr;
    *out = make();
  });
}

/// Throws `BadArgument` unless `out` can hold `rows` rows of `columns`.
void require_room(const void* out, Index room, Index rows, Index columns);

/// Records the reason of a fit that did not converge.
OgiveStatus status_of(const Summary& summary);
void set_notes(const Notes& notes);

/// Points into `summary`.
OgiveSummary view_of(const Summary& summary);

/// What `write` sends to its sink, for `ogive_text_free` to free.
char* new_text(const std::function<void(const TextSink&)>& write);
/// The same from one of two writers, as `format` says.
char* new_report(std::int32_t format, const std::function<std::string()>& as_text,
                 const std::function<void(const TextSink&)>& as_json);

}  // namespace ogive::capi
