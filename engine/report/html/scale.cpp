#include "engine/report/html/scale.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ctime>

namespace ogive::html {
namespace {

// The least of 1, 2 or 5 times a power of ten that is no less than `least`.
double round_step(double least) {
  const double power = std::pow(10.0, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least * (1 - 1e-9)) return factor * power;
  }
  return 10 * power;
}

std::vector<double> multiples(double step, double low, double high) {
  std::vector<double> values;
  const double first = std::ceil(low / step - 1e-9);
  for (int at = 0; at < 20 && first + at <= high / step + 1e-9; ++at) {
    values.push_back((first + at) * step + 0.0);
  }
  return values;
}

// With just the digits that tell it from a value `step` away.
std::string label_of(double value, double step) {
  if (value == 0) return "0";
  const double size = std::floor(std::log10(std::abs(value)) + 1e-9);
  const double place = std::floor(std::log10(step) + 1e-9);
  const int digits = static_cast<int>(std::clamp(size - place, 0.0, 16.0));
  if (place >= -4 && (size < 6 || digits > 3)) {
    return fmt::format("{:.{}f}", value, static_cast<int>(std::max(-place, 0.0)));
  }
  const std::string text = fmt::format("{:.{}e}", value, digits);
  const std::size_t mark = text.find('e');
  return fmt::format("{}e{}", text.substr(0, mark), std::stoi(text.substr(mark + 1)));
}

std::string date_of(double days) {
  const auto seconds = static_cast<std::time_t>(std::clamp(days, -1e7, 1e7) * 86400);
  std::tm date{};
  gmtime_r(&seconds, &date);
  return fmt::format("{}-{:02}-{:02}", date.tm_year + 1900, date.tm_mon + 1, date.tm_mday);
}

}  // namespace

bool Scale::admits(double value) const {
  return std::abs(value) < 1e300 && (!logarithmic || value > 1e-300);
}

void Scale::include(double value) {
  if (!admits(value)) return;
  low = std::min(low, value);
  high = std::max(high, value);
}

Scale Scale::padded(double margin) const {
  Scale result = *this;
  if (!(low <= high)) result.low = result.high = 1;
  if (logarithmic) {
    const double decades = std::log10(result.high) - std::log10(result.low);
    const double factor = decades > 1e-6 ? std::pow(10.0, std::min(decades * margin, 2.0)) : 2;
    result.low /= factor;
    result.high *= factor;
    return result;
  }
  const double size = std::max(std::abs(result.low), std::abs(result.high));
  const double width = result.high - result.low;
  const double extra = width > 1e-14 * size + 1e-300 ? width * margin
                       : size > 1e-300               ? size / 2
                                                     : 1;
  result.low -= extra;
  result.high += extra;
  return result;
}

double Scale::share(double value) const {
  if (!logarithmic) return (value - low) / (high - low);
  return (std::log(value) - std::log(low)) / (std::log(high) - std::log(low));
}

std::vector<Tick> Scale::ticks(int most) const {
  std::vector<Tick> result;
  for (const std::string& level : levels) {
    result.push_back({static_cast<double>(result.size()), level});
  }
  if (!levels.empty()) return result;
  if (const double decades = logarithmic ? std::log10(high) - std::log10(low) : 0; decades > 1) {
    const double step = std::max(round_step(decades / most), 1.0);
    for (const double power : multiples(step, std::floor(std::log10(low)), std::log10(high))) {
      const double unit = std::pow(10.0, power);
      for (const double value : {unit, decades < 2.5 ? 3 * unit : 0}) {
        if (value >= low && value <= high) result.push_back({value, label_of(value, unit)});
      }
    }
    return result;
  }
  const double least = (high - low) / most;
  const double step = round_step(whole || dates ? std::max(least, 1.0) : least);
  for (const double value : multiples(step, low, high)) {
    result.push_back({value, dates ? date_of(value) : label_of(value, step)});
  }
  return result;
}

}  // namespace ogive::html
