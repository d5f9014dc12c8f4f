#include <fmt/core.h>
#include <ogive/errors.h>
#include <unicode/ucnv.h>

#include <algorithm>
#include <array>

#include "engine/io/input.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

void convert(Input& input, const char* encoding) {
  // ICU takes less than 2 GiB at a time, and no byte becomes more than four of UTF-8.
  constexpr std::size_t kStep = 1 << 20;
  constexpr std::size_t kPivot = 1024;
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer from(ucnv_open(encoding, &status));
  const icu::LocalUConverterPointer to(ucnv_open("UTF-8", &status));
  if (status > U_ZERO_ERROR) {
    throw OptionError(fmt::format("--encoding {} is not known; try windows-1252 or utf-16le",
                                  in_quotes(encoding)));
  }
  if (ucnv_getType(from.getAlias()) == UCNV_UTF8) return;
  ucnv_setToUCallBack(from.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);

  Buffer<char> bytes;
  std::array<UChar, kPivot> pivot = {};
  UChar* pivot_source = pivot.data();
  UChar* pivot_target = pivot.data();
  const char* source = input.text.data();
  const char* end = source + input.text.size();
  for (bool last = false; !last;) {
    const std::size_t step = std::min<std::size_t>(kStep, end - source);
    const std::size_t size = bytes.size();
    bytes.resize(size + 4 * (step + kPivot));
    char* target = bytes.data() + size;
    last = source + step == end;
    ucnv_convertEx(to.getAlias(), from.getAlias(), &target, bytes.data() + bytes.size(), &source,
                   source + step, pivot.data(), &pivot_source, &pivot_target, pivot.data() + kPivot,
                   /*reset=*/0, /*flush=*/last ? 1 : 0, &status);
    bytes.resize(target - bytes.data());
    if (status > U_ZERO_ERROR) {
      throw InputError(fmt::format("{} is not valid {} at byte {}; pass the right --encoding",
                                   input.name, encoding, source - input.text.data()));
    }
  }
  input.replace_text(std::move(bytes));
}

}  // namespace

void decode(Input& input, const std::string& encoding) {
  constexpr std::size_t kHeadBytes = 512;
  UErrorCode status = U_ZERO_ERROR;
  const auto head = [&] { return input.text.substr(0, kHeadBytes); };
  const char* marked = ucnv_detectUnicodeSignature(
      head().data(), static_cast<std::int32_t>(head().size()), nullptr, &status);
  if (marked != nullptr || !encoding.empty()) {
    convert(input, marked != nullptr ? marked : encoding.c_str());
  }
  if (input.text.starts_with("\xEF\xBB\xBF")) input.text.remove_prefix(3);

  // Fixed-width exports pad with a few NULs; UTF-16 and binary formats are full of such bytes.
  const std::string_view start = head();
  const auto controls = std::count_if(start.begin(), start.end(), [](char c) {
    return static_cast<unsigned char>(c) < '\t' && c != '\x01';
  });
  if (8 * controls > std::ssize(start)) {
    throw InputError(
        fmt::format("{} is not UTF-8 text; if it is UTF-16, pass --encoding utf-16le, and "
                    "otherwise save it as CSV",
                    input.name));
  }
}

}  // namespace ogive
