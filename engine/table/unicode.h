// The forms in which UTF-8 text is compared.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace ogive {

bool is_ascii(std::string_view text);
bool is_utf8(std::string_view text);

/// Without the spaces, tabs, line ends, no-break spaces and NULs at its ends.
std::string_view trimmed(std::string_view text);

/// Trimmed, with accents composed (NFC): the same text to any reader.
std::string canonical(std::string_view text);

/// With letter case, full-width forms and special spaces evened out (NFKC_Casefold).
std::string folded(std::string_view text);

/// Folded, without ASCII spaces and punctuation, so that `Body Mass (g)` finds `body_mass_g`.
std::string name_key(std::string_view name);

bool is_one_of(std::string_view key, std::initializer_list<std::string_view> keys);

}  // namespace ogive
