// Plain numbers and missing cells, as text.
#pragma once

#include <fast_float/fast_float.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

namespace ogive {

constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

/// Reads a finite number from the front of a non-empty range. Returns where it ends, or null.
inline const char* scan_number(const char* begin, const char* end, char decimal, double& value) {
  // Signs are as good as random, so taking this one without a branch saves a misprediction.
  const auto negative = static_cast<std::uint64_t>(*begin == '-');
  begin += negative | static_cast<std::uint64_t>(*begin == '+');
  double size = 0;
  const auto result = fast_float::from_chars_advanced(
      begin, end, size, fast_float::parse_options(fast_float::chars_format::general, decimal));
  // Newer fast_float calls underflow an error, though it leaves the right value, 0.
  if (result.ec == std::errc::invalid_argument) return nullptr;
  // One comparison refuses infinity, NaN and a second sign.
  const auto bits = std::bit_cast<std::uint64_t>(size);
  if (bits >= std::bit_cast<std::uint64_t>(std::numeric_limits<double>::infinity())) return nullptr;
  value = std::bit_cast<double>(bits | negative << 63U);
  return result.ptr;
}

/// As `scan_number` for a whole number, in half the time. It stops at a decimal mark or exponent.
inline const char* scan_whole_number(const char* begin, const char* end, double& value) {
  const auto negative = static_cast<std::uint64_t>(*begin == '-');
  std::uint32_t size = 0;
  const auto result = std::from_chars(begin + negative, end, size);
  value = std::bit_cast<double>(std::bit_cast<std::uint64_t>(static_cast<double>(size)) |
                                negative << 63U);
  return result.ec == std::errc() ? result.ptr : nullptr;
}

/// The value of `text` if all of it is one finite number.
std::optional<double> plain_number(std::string_view text, char decimal = '.');

/// Whether `text` stands for a missing cell in any column: empty, `NA`, `?` and the like.
bool means_missing(std::string_view text);

/// As `means_missing`, with spellings such as `None` and `-` that among words may be a level.
bool means_missing_number(std::string_view text);

}  // namespace ogive
