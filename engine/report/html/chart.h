// A chart as inline SVG. Marks are given in the data's units, and styles are classes of style.h.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/report/html/scale.h"

namespace ogive::html {

struct Point {
  double x = 0;
  double y = 0;
};
using Points = std::vector<Point>;

struct Dot {
  Point at;
  std::string style;
};

/// Later marks cover earlier ones. What lies beyond the axes is drawn on their edge.
class Chart {
 public:
  Chart(Scale x, Scale y);

  [[nodiscard]] const Scale& x() const { return x_; }
  [[nodiscard]] const Scale& y() const { return y_; }

  /// `name` shows under the pointer. Points that an axis does not admit are left out.
  void line(const Points& points, std::string_view style, std::string_view name = {});
  void dot(Point at, std::string_view style, std::string_view name = {});
  /// Many dots, which shrink as they grow in number.
  void cloud(const std::vector<Dot>& dots);
  void area(const std::vector<Points>& loops, std::string_view style);
  /// The edge of an area, except where it runs along the frame.
  void outline(const std::vector<Points>& loops, std::string_view style);
  void tag(Point at, std::string_view text);
  /// Gives the marks that are drawn so far one style, such as an opacity.
  void group(std::string_view style);

  /// `description` is for those who cannot see it.
  [[nodiscard]] std::string svg(std::string_view description) const;

 private:
  [[nodiscard]] Point place(Point point) const;
  [[nodiscard]] std::string path(const Points& points) const;

  Scale x_;
  Scale y_;
  std::vector<Tick> y_ticks_;
  double left_ = 0;
  std::string marks_;
};

}  // namespace ogive::html
