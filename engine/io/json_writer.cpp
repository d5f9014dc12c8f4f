// Lays a document out for people: one member a line, and an array of plain values on one line.
#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "engine/io/json.h"
#include "engine/io/parallel_text.h"
#include "engine/io/safe_text.h"

namespace ogive {
namespace {

constexpr Index kLeastParallelNumbers = 1 << 12;
constexpr std::size_t kFlushBytes = 1 << 18;

void append_json_number(std::string& text, double value) {
  if (std::isnan(value)) {
    text += "null";
  } else if (std::isinf(value)) {
    text += value > 0 ? "\"inf\"" : "\"-inf\"";
  } else if (value == 0) {
    text += std::signbit(value) ? "-0.0" : "0";  // Parsers read "-0" as an integer, with no sign.
  } else {
    append_number(text, value);
  }
}

void append_string(std::string& text, const std::string& value) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(value, is_plain)) {
    text.append(1, '"').append(value).append(1, '"');
    return;
  }
  // JSON lets some control characters through that a terminal would act on.
  const std::string shown = printable(value);
  try {
    text += Json(value).dump(-1, ' ', /*ensure_ascii=*/shown != value);
  } catch (const Json::type_error&) {
    throw InputError(fmt::format("\"{}\" is not UTF-8 text", shown));
  }
}

class Writer {
 public:
  Writer(const TextSink& sink, const Executor& executor) : sink_(sink), executor_(executor) {}

  void write_document(const Json& document) {
    write(document, 0);
    text_ += '\n';
    flush();
  }

 private:
  void write(const Json& value, int depth) {
    if (value.is_binary()) {
      write_packed(value.get_binary());
    } else if (value.is_structured()) {
      write_members(value, depth);
    } else if (value.is_number_float()) {
      append_json_number(text_, value.get<double>());
    } else if (value.is_string()) {
      append_string(text_, value.get_ref<const std::string&>());
    } else {
      text_ += value.dump();
    }
    if (text_.size() > kFlushBytes) flush();
  }

  void write_members(const Json& parent, int depth) {
    const bool object = parent.is_object();
    const bool lines =
        !parent.empty() && (object || parent.front().is_structured() || parent.front().is_binary());
    text_ += object ? '{' : '[';
    for (auto member = parent.begin(); member != parent.end(); ++member) {
      if (member != parent.begin()) text_ += lines ? "," : ", ";
      if (lines) start_line(depth + 1);
      if (object) {
        append_string(text_, member.key());
        text_ += ": ";
      }
      write(*member, depth + 1);
    }
    if (lines) start_line(depth);
    text_ += object ? '}' : ']';
  }

  void write_packed(const Json::binary_t& bytes) {
    const auto count = static_cast<Index>(bytes.size() / sizeof(double));
    const auto append = [&](Index item, std::string& text) {
      double value = 0;
      std::memcpy(&value, &bytes[item * sizeof(double)], sizeof(double));
      if (item > 0) text += ',';
      append_json_number(text, value);
    };
    text_ += '[';
    if (count < kLeastParallelNumbers) {
      for (Index item = 0; item < count; ++item) append(item, text_);
    } else {
      flush();
      write_in_parallel(sink_, count, 1, append, executor_);
    }
    text_ += ']';
  }

  void start_line(int depth) { text_.append(1, '\n').append(2 * std::size_t(depth), ' '); }

  void flush() {
    sink_(text_);
    text_.clear();
  }

  const TextSink& sink_;
  const Executor& executor_;
  std::string text_;
};

}  // namespace

void write_json(const TextSink& sink, const Json& document, const Executor& executor) {
  Writer(sink, executor).write_document(document);
}

}  // namespace ogive
