#include <fmt/core.h>
#include <ogive/errors.h>
#include <unicode/ucnv.h>

#include <algorithm>
#include <array>

#include "engine/io/chunks.h"
#include "engine/io/input.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

class Converter {
 public:
  explicit Converter(const char* encoding) : encoding_(encoding) {
    UErrorCode status = U_ZERO_ERROR;
    from_.adoptInstead(ucnv_open(encoding, &status));
    to_.adoptInstead(ucnv_open("UTF-8", &status));
    if (status > U_ZERO_ERROR) {
      throw OptionError(fmt::format("--encoding {} is not known; try windows-1252 or utf-16le",
                                    in_quotes(encoding)));
    }
    ucnv_setToUCallBack(from_.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                        &status);
  }

  [[nodiscard]] bool changes_nothing() const { return ucnv_getType(from_.getAlias()) == UCNV_UTF8; }

  std::size_t read(char* out, std::size_t room) {
    // ICU takes less than 2 GiB at a time.
    constexpr std::size_t kStep = 1 << 20;
    char* target = out;
    while (target == out && !ended_) {
      if (source.text.empty()) source.fill(kStep);
      const std::size_t step = std::min(kStep, source.text.size());
      const bool last = !source.more && step == source.text.size();
      const char* at = source.text.data();
      UErrorCode status = U_ZERO_ERROR;
      ucnv_convertEx(to_.getAlias(), from_.getAlias(), &target, out + std::min(room, 4 * kStep),
                     &at, at + step, pivot_.data(), &pivot_source_, &pivot_target_,
                     pivot_.data() + pivot_.size(), /*reset=*/0, /*flush=*/last ? 1 : 0, &status);
      position_ += at - source.text.data();
      source.text.remove_prefix(at - source.text.data());
      if (status == U_BUFFER_OVERFLOW_ERROR) continue;
      if (status > U_ZERO_ERROR) {
        throw InputError(fmt::format("{} is not valid {} at byte {}; pass the right --encoding",
                                     source.name, encoding_, position_));
      }
      ended_ = last;
    }
    return target - out;
  }

  Input source;

 private:
  std::string encoding_;
  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_;
  std::array<UChar, 1024> pivot_ = {};
  UChar* pivot_source_ = pivot_.data();
  UChar* pivot_target_ = pivot_.data();
  Index position_ = 0;
  bool ended_ = false;
};

void convert(Input& input, const char* encoding) {
  const auto converter = std::make_shared<Converter>(encoding);
  if (converter->changes_nothing()) return;
  converter->source = std::move(input);
  input = {.name = converter->source.name,
           .more = [converter](char* out, std::size_t room) { return converter->read(out, room); },
           .expected = std::ssize(converter->source.text)};
}

}  // namespace

void decode(Input& input, const std::string& encoding) {
  constexpr std::size_t kHeadBytes = 512;
  input.fill(kHeadBytes);
  UErrorCode status = U_ZERO_ERROR;
  const auto head = [&] { return input.text.substr(0, kHeadBytes); };
  const char* marked = ucnv_detectUnicodeSignature(
      head().data(), static_cast<std::int32_t>(head().size()), nullptr, &status);
  if (marked != nullptr || !encoding.empty()) {
    convert(input, marked != nullptr ? marked : encoding.c_str());
    input.fill(kHeadBytes);
  }
  if (input.text.starts_with(kByteOrderMark)) input.text.remove_prefix(kByteOrderMark.size());

  // Fixed-width exports pad with a few NULs; UTF-16 and binary formats are full of such bytes.
  const std::string_view start = head();
  const auto controls = std::count_if(start.begin(), start.end(), [](char c) {
    return static_cast<unsigned char>(c) < '\t' && c != '\x01';
  });
  if (8 * controls > std::ssize(start)) {
    throw InputError(
        fmt::format("{} is not UTF-8 text; if it is UTF-16, pass --encoding utf-16le or "
                    "utf-16be, and otherwise save it as CSV",
                    input.name));
  }
}

}  // namespace ogive
