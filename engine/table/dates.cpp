#include "engine/table/dates.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <clocale>
#include <ctime>
#include <string_view>

#include "engine/table/numbers.h"
#include "engine/table/unicode.h"

namespace ogive {
namespace {

// Month names are English, whatever locale the host program has set.
const char* scan(const char* text, const char* format, std::tm& time) {
  static locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
  locale_t previous = uselocale(plain);
  const char* end = strptime(text, format, &time);
  uselocale(previous);
  return end;
}

// Reads what may follow a date, such as `T09:30:00.5+01:00` or ` 9:30 PM`.
bool scan_time(const char* text, std::tm& time, double& fraction) {
  if (*text == 'T' || *text == ',') ++text;
  for (const char* format : {" %I:%M:%S %p", " %I:%M %p", " %H:%M:%S", " %H:%M"}) {
    std::tm attempt = time;
    const char* rest = scan(text, format, attempt);
    if (rest == nullptr) continue;
    if (*rest == '.' || *rest == ',') {
      rest = scan_number(rest, rest + std::string_view(rest).size(), *rest, fraction);
    }
    const auto in_utc = [&] { return rest != nullptr && is_one_of(rest, {"", " UTC", " GMT"}); };
    if (rest != nullptr && !in_utc()) rest = scan(rest, " %z", attempt);
    time = attempt;
    return in_utc();
  }
  return false;
}

}  // namespace

std::span<const char* const> date_formats() {
  static constexpr std::array kFormats = {
      "%Y-%m-%d",        "%Y/%m/%d",      "%Y.%m.%d",     "%d/%m/%Y",      "%m/%d/%Y",
      "%d.%m.%Y",        "%d-%m-%Y",      "%m-%d-%Y",     "%d/%m/%y",      "%m/%d/%y",
      "%d %b %Y",        "%b %d, %Y",     "%b %d %Y",     "%d-%b-%Y",      "%d-%b-%y",
      "%d-%m-%y",        "%m-%d-%y",      "%y-%m-%d",     "%d.%m.%y",      "%Y-%m",
      "%b %Y",           "%m/%Y",         "%b-%Y",        "%b-%y",         "%d/%b/%Y",
      "%Y-%b-%d",        "%b. %d, %Y",    "%a, %d %b %Y", "%a, %b %d, %Y", "%a %b %d %T %Y",
      "%Y%m%dT%H%M%S%z", "%Y%m%dT%H%M%S", "%Y年%m月%d日"};
  return kFormats;
}

std::optional<double> days_of(const std::string& text, const char* format) {
  // Version numbers such as 1.2.10 are shorter than any date written with points or hyphens.
  if (text.size() < 8 && std::string_view(format).find("%m") != std::string_view::npos &&
      std::count(text.begin(), text.end(), '.') + std::count(text.begin(), text.end(), '-') == 2) {
    return std::nullopt;
  }
  std::tm time = {};
  time.tm_mday = 1;
  time.tm_year = 70;
  double fraction = 0;
  const char* rest = scan(text.c_str(), format, time);
  if (rest == nullptr || (*rest != '\0' && !scan_time(rest, time, fraction))) return std::nullopt;
  const int year = time.tm_year + 1900;
  const auto date = std::chrono::year(year) / (time.tm_mon + 1) / time.tm_mday;
  // %Y takes any number up to four digits, as in the part number 1001-01.
  if (year < 1500 || year > 2500 || !date.ok()) return std::nullopt;
  const auto seconds = time.tm_hour * 3600L + time.tm_min * 60L + time.tm_sec - time.tm_gmtoff;
  return static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count()) +
         (static_cast<double>(seconds) + fraction) / 86400;
}

}  // namespace ogive
