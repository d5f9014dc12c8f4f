#include "engine/report/html/chart.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/report/html/markup.h"

namespace ogive::html {
namespace {

// A phone shows these units at about one pixel each.
constexpr double kWidth = 360;
constexpr double kHeight = 280;
constexpr double kTop = 6;
constexpr double kRight = kWidth - 10;
constexpr double kBottom = kHeight - 36;
constexpr double kCharacterWidth = 6.2;
constexpr std::size_t kMostLabel = 13;

std::size_t longest_label(const std::vector<Tick>& ticks) {
  std::size_t longest = 1;
  for (const Tick& tick : ticks) longest = std::max(longest, tick.label.size());
  return longest;
}

std::string hint(std::string_view name) {
  return name.empty() ? "" : "<title>" + escaped(name, 100) + "</title>";
}

}  // namespace

Chart::Chart(Scale x, Scale y) : x_(std::move(x)), y_(std::move(y)), y_ticks_(y_.ticks(7)) {
  const std::size_t longest = std::clamp<std::size_t>(longest_label(y_ticks_), 3, kMostLabel);
  left_ = std::round(24 + kCharacterWidth * static_cast<double>(longest));
}

Point Chart::place(Point point) const {
  return {left_ + (kRight - left_) * std::clamp(x_.share(point.x), 0.0, 1.0),
          kBottom - (kBottom - kTop) * std::clamp(y_.share(point.y), 0.0, 1.0)};
}

std::string Chart::path(const Points& points) const {
  Points placed;
  for (const Point point : points) {
    if (!x_.admits(point.x) || !y_.admits(point.y)) continue;
    const Point next = place(point);
    // A point on the straight way between its neighbours adds nothing.
    if (placed.size() > 1) {
      const Point first = placed[placed.size() - 2];
      const Point before{placed.back().x - first.x, placed.back().y - first.y};
      const Point after{next.x - placed.back().x, next.y - placed.back().y};
      const double turn = std::abs(before.x * after.y - before.y * after.x);
      if (turn <= 1e-3 && before.x * after.x + before.y * after.y >= 0) placed.pop_back();
    }
    placed.push_back(next);
  }
  std::string text;
  for (const Point at : placed) {
    text += fmt::format("{}{:.1f},{:.1f}", text.empty() ? 'M' : ' ', at.x, at.y);
  }
  return text;
}

void Chart::line(const Points& points, std::string_view style, std::string_view name) {
  marks_ +=
      fmt::format(R"(<path class="line {}" d="{}">{}</path>)", style, path(points), hint(name));
}

void Chart::dot(Point at, std::string_view style, std::string_view name) {
  if (!x_.admits(at.x) || !y_.admits(at.y)) return;
  marks_ += fmt::format(R"(<circle class="{}" cx="{:.1f}" cy="{:.1f}" r="2.6">{}</circle>)", style,
                        place(at).x, place(at).y, hint(name));
}

void Chart::cloud(const std::vector<Dot>& dots) {
  const double radius = std::clamp(50 / std::sqrt(static_cast<double>(dots.size())), 1.8, 3.0);
  marks_ += "<g class=cloud>";
  for (const Dot& one : dots) {
    if (!x_.admits(one.at.x) || !y_.admits(one.at.y)) continue;
    marks_ += fmt::format(R"(<circle class="{}" cx="{:.1f}" cy="{:.1f}" r="{:.1f}"/>)", one.style,
                          place(one.at).x, place(one.at).y, radius);
  }
  marks_ += "</g>";
}

void Chart::area(const std::vector<Points>& loops, std::string_view style) {
  std::string text;
  for (const Points& loop : loops) text += path(loop);
  if (!text.empty()) marks_ += fmt::format(R"(<path class="area {}" d="{}"/>)", style, text);
}

void Chart::outline(const std::vector<Points>& loops, std::string_view style) {
  std::string text;
  for (const Points& loop : loops) {
    Points run;
    for (std::size_t at = 0; at <= loop.size(); ++at) {
      const Point point = loop[at % loop.size()];
      const Point next = loop[(at + 1) % loop.size()];
      const bool on_frame = (point.x == next.x && (point.x <= x_.low || point.x >= x_.high)) ||
                            (point.y == next.y && (point.y <= y_.low || point.y >= y_.high));
      run.push_back(point);
      if (!on_frame && at < loop.size()) continue;
      if (run.size() > 1) text += path(run);
      run.clear();
    }
  }
  if (!text.empty()) marks_ += fmt::format(R"(<path class="line {}" d="{}"/>)", style, text);
}

void Chart::tag(Point at, std::string_view text) {
  marks_ += fmt::format(R"(<text class=tag x="{:.1f}" y="{:.1f}">{}</text>)", place(at).x,
                        place(at).y + 3, escaped(text, kMostLabel));
}

void Chart::group(std::string_view style) {
  marks_ = fmt::format(R"(<g class="{}">{}</g>)", style, marks_);
}

std::string Chart::svg(std::string_view description) const {
  // Long labels leave room for fewer ticks.
  const double room = (kRight - left_) / kCharacterWidth;
  const double wanted = static_cast<double>(longest_label(x_.ticks(7))) + 2;
  const std::vector<Tick> x_ticks = x_.ticks(static_cast<int>(std::clamp(room / wanted, 2.0, 7.0)));
  const double each = room / static_cast<double>(std::max<std::size_t>(x_.levels.size(), 1));
  std::string grid;
  std::string labels;
  for (const Tick& tick : x_ticks) {
    const double x = place({tick.value, y_.low}).x;
    const double half = kCharacterWidth * static_cast<double>(tick.label.size()) / 2;
    if (x_.levels.empty()) grid += fmt::format("M{:.1f},{}V{}", x, kTop, kBottom);
    if (x_.levels.empty() && x + half > kWidth + 1) continue;
    labels += fmt::format(R"(<text class=x x="{:.1f}" y="{}">{}</text>)", x, kBottom + 13,
                          escaped(tick.label, static_cast<std::size_t>(std::max(each, 3.0))));
  }
  for (const Tick& tick : y_ticks_) {
    const double y = place({x_.low, tick.value}).y;
    if (y_.levels.empty()) grid += fmt::format("M{},{:.1f}H{}", left_, y, kRight);
    labels += fmt::format(R"(<text class=y x="{}" y="{:.1f}" dy="3.5" text-anchor=end>{}</text>)",
                          left_ - 4, y, escaped(tick.label, y_.levels.empty() ? 30 : kMostLabel));
  }
  return fmt::format(
      R"svg(<svg viewBox="0 0 {} {}" role=img aria-label="{}" text-anchor=middle>
<path class=grid d="{}"/>{}<path class=frame d="M{},{}H{}V{}H{}z"/>{}
<text class=title x="{}" y="{}">{}</text><text class=title transform="translate(10,{})rotate(-90)">{}</text></svg>)svg",
      kWidth, kHeight, escaped(description), grid, marks_, left_, kTop, kRight, kBottom, left_,
      labels, (left_ + kRight) / 2, kHeight - 6, escaped(x_.title, 48), (kTop + kBottom) / 2,
      escaped(y_.title, 38));
}

}  // namespace ogive::html
