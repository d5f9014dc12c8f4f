// Writes an ONNX graph, one operator at a time, in operator set 13 and ai.onnx.ml 2.
#pragma once

#include <ogive/matrix_view.h>

#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace ogive::onnx {

/// A tensor, by its name.
using Value = std::string;
using Shape = std::vector<Index>;
/// Lengths that are known only when the graph runs. To Reshape, `kAny` is whatever is left.
inline constexpr Index kAny = -1;
inline constexpr Index kRows = -2;

/// TensorProto.DataType.
enum class Element : std::uint8_t { int64 = 7, string = 8, boolean = 9, float64 = 11 };

struct Declaration {
  Value name;
  Element element;
  Shape shape;
};

class Graph;

struct Attribute {
  Attribute(const char* name, Index value);
  Attribute(const char* name, const std::vector<Index>& values);
  Attribute(const char* name, const std::vector<std::string>& values);
  Attribute(const char* name, const Graph& body);

  std::string bytes;
};

class Graph {
 public:
  /// An empty graph for a Loop, which can use this one's values.
  [[nodiscard]] Graph body() const;

  /// A name that is taken gets underscores added.
  Value input(const Declaration& wanted);
  void output(const Value& value, const Declaration& wanted);

  Value constant(std::span<const double> values, const Shape& shape);
  Value scalar(double value) { return constant({&value, 1}, {}); }
  Value integers(const std::vector<Index>& values);
  Value strings(const std::vector<std::string>& values);

  Value node(std::string_view type, const std::vector<Value>& inputs,
             const std::vector<Attribute>& attributes = {});
  std::vector<Value> node(std::string_view type, const std::vector<Value>& inputs,
                          const std::vector<Attribute>& attributes, Index outputs);

  Value cast(const Value& value, Element to) {
    return node("Cast", {value}, {{"to", static_cast<Index>(to)}});
  }
  Value gather(const Value& from, const Value& positions, Index axis) {
    return node("Gather", {from, positions}, {{"axis", axis}});
  }
  Value reshape(const Value& value, const Shape& shape) {
    return node("Reshape", {value, integers(shape)});
  }
  Value with_axis(const Value& value, Index axis) {
    return node("Unsqueeze", {value, integers({axis})});
  }
  /// `keep` leaves the axis in place, with length 1.
  Value sum(const Value& value, Index axis, bool keep = false) {
    return node("ReduceSum", {value, integers({axis})}, {{"keepdims", Index{keep}}});
  }
  Value sum_of_squares(const Value& value, Index axis, bool keep = false) {
    return sum(node("Mul", {value, value}), axis, keep);
  }

  /// The whole file. Throws `InputError` past the 2 GiB that it can hold.
  [[nodiscard]] std::string model(const std::map<std::string, std::string>& metadata) const;

 private:
  friend struct Attribute;

  Value claim(std::string name);
  Value tensor(Element element, const Shape& shape, std::string content);
  void add_node(std::string_view type, const std::vector<Value>& inputs,
                const std::vector<Attribute>& attributes, const std::vector<Value>& outputs);
  void add(std::uint32_t field, const std::string& message);

  /// A GraphProto without its name.
  std::string bytes_;
  std::shared_ptr<std::set<std::string>> names_ = std::make_shared<std::set<std::string>>();
};

}  // namespace ogive::onnx
