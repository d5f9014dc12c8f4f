// The field numbers are those of onnx.proto.
#include "engine/workflow/export/onnx_graph.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <limits>
#include <protozero/pbf_writer.hpp>

namespace ogive::onnx {
namespace {

using protozero::pbf_writer;
using Field = protozero::pbf_tag_type;

// The IR version that came with operator set 13.
constexpr Index kIrVersion = 7;

struct ModelProto {
  enum : Field { ir_version = 1, producer_name = 2, graph = 7, opset_import = 8, metadata = 14 };
};
struct GraphProto {
  enum : Field { node = 1, name = 2, initializer = 5, input = 11, output = 12 };
};
struct NodeProto {
  enum : Field { input = 1, output = 2, op_type = 4, attribute = 5, domain = 7 };
};
struct AttributeProto {
  enum : Field { name = 1, i = 3, g = 6, ints = 8, strings = 9, type = 20 };
  enum : int { is_int = 2, is_graph = 5, is_ints = 7, is_strings = 8 };
};
struct TensorProto {
  enum : Field { dims = 1, data_type = 2, strings = 6, int64s = 7, name = 8, doubles = 10 };
};
// In messages of two fields, such as a name and a type, a key and a value, or a size and its name.
constexpr Field kFirst = 1;
constexpr Field kSecond = 2;

void check_size(std::size_t bytes) {
  if (bytes < std::numeric_limits<std::int32_t>::max()) return;
  throw InputError("the model is larger than the 2 GiB that an ONNX file can hold");
}

// Messages are nested as bytes, since protozero drops an empty one that is written in place.
template <class Write>
std::string message(const Write& write) {
  std::string bytes;
  pbf_writer writer(bytes);
  write(writer);
  return bytes;
}

template <class Write>
std::string attribute(const char* name, int type, const Write& write) {
  return message([&](pbf_writer& out) {
    out.add_string(AttributeProto::name, name);
    out.add_enum(AttributeProto::type, type);
    write(out);
  });
}

std::string value_info(const Value& name, const Declaration& declared) {
  const std::string shape = message([&](pbf_writer& out) {
    for (const Index size : declared.shape) {
      out.add_message(kFirst, message([&](pbf_writer& dimension) {
                        if (size >= 0) dimension.add_int64(kFirst, size);
                        if (size == kRows) dimension.add_string(kSecond, "rows");
                      }));
    }
  });
  return message([&](pbf_writer& out) {
    out.add_string(kFirst, name);
    pbf_writer type(out, kSecond);
    pbf_writer tensor_type(type, kFirst);
    tensor_type.add_int32(kFirst, static_cast<int>(declared.element));
    tensor_type.add_message(kSecond, shape);
  });
}

std::string named_graph(const std::string& bytes) {
  return bytes + message([](pbf_writer& out) { out.add_string(GraphProto::name, "ogive"); });
}

}  // namespace

Attribute::Attribute(const char* name, Index value)
    : bytes(attribute(name, AttributeProto::is_int,
                      [&](pbf_writer& out) { out.add_int64(AttributeProto::i, value); })) {}

Attribute::Attribute(const char* name, const std::vector<Index>& values)
    : bytes(attribute(name, AttributeProto::is_ints, [&](pbf_writer& out) {
        for (const Index value : values) out.add_int64(AttributeProto::ints, value);
      })) {}

Attribute::Attribute(const char* name, const std::vector<std::string>& values)
    : bytes(attribute(name, AttributeProto::is_strings, [&](pbf_writer& out) {
        for (const std::string& value : values) out.add_string(AttributeProto::strings, value);
      })) {}

Attribute::Attribute(const char* name, const Graph& body)
    : bytes(attribute(name, AttributeProto::is_graph, [&](pbf_writer& out) {
        out.add_message(AttributeProto::g, named_graph(body.bytes_));
      })) {}

Graph Graph::body() const {
  Graph inner;
  inner.names_ = names_;
  return inner;
}

Value Graph::claim(std::string name) {
  if (name.empty()) name = fmt::format("_{}", names_->size());
  while (!names_->insert(name).second) name += '_';
  return name;
}

void Graph::add(std::uint32_t field, const std::string& message) {
  check_size(bytes_.size() + message.size());
  pbf_writer(bytes_).add_message(field, message);
}

Value Graph::input(const Declaration& wanted) {
  Value name = claim(wanted.name);
  add(GraphProto::input, value_info(name, wanted));
  return name;
}

void Graph::output(const Value& value, const Declaration& wanted) {
  const Value name = claim(wanted.name);
  add_node("Identity", {value}, {}, {name});
  add(GraphProto::output, value_info(name, wanted));
}

Value Graph::tensor(Element element, const Shape& shape, std::string content) {
  Value name = claim("");
  pbf_writer out(content);
  for (const Index size : shape) out.add_int64(TensorProto::dims, size);
  out.add_int32(TensorProto::data_type, static_cast<int>(element));
  out.add_string(TensorProto::name, name);
  add(GraphProto::initializer, content);
  return name;
}

Value Graph::constant(std::span<const double> values, const Shape& shape) {
  check_size(values.size_bytes());
  return tensor(Element::float64, shape, message([&](pbf_writer& out) {
                  out.add_packed_double(TensorProto::doubles, values.begin(), values.end());
                }));
}

Value Graph::integers(const std::vector<Index>& values) {
  return tensor(Element::int64, {std::ssize(values)}, message([&](pbf_writer& out) {
                  out.add_packed_int64(TensorProto::int64s, values.begin(), values.end());
                }));
}

Value Graph::strings(const std::vector<std::string>& values) {
  return tensor(Element::string, {std::ssize(values)}, message([&](pbf_writer& out) {
                  for (const std::string& text : values) out.add_string(TensorProto::strings, text);
                }));
}

void Graph::add_node(std::string_view type, const std::vector<Value>& inputs,
                     const std::vector<Attribute>& attributes, const std::vector<Value>& outputs) {
  add(GraphProto::node, message([&](pbf_writer& out) {
        for (const Value& value : inputs) out.add_string(NodeProto::input, value);
        for (const Value& value : outputs) out.add_string(NodeProto::output, value);
        out.add_string(NodeProto::op_type, type.data(), type.size());
        if (type == "LabelEncoder") out.add_string(NodeProto::domain, "ai.onnx.ml");
        for (const Attribute& one : attributes) out.add_message(NodeProto::attribute, one.bytes);
      }));
}

std::vector<Value> Graph::node(std::string_view type, const std::vector<Value>& inputs,
                               const std::vector<Attribute>& attributes, Index outputs) {
  std::vector<Value> names(outputs);
  for (Value& name : names) name = claim("");
  add_node(type, inputs, attributes, names);
  return names;
}

Value Graph::node(std::string_view type, const std::vector<Value>& inputs,
                  const std::vector<Attribute>& attributes) {
  return node(type, inputs, attributes, 1)[0];
}

std::string Graph::model(const std::map<std::string, std::string>& metadata) const {
  std::string file = message([&](pbf_writer& out) {
    out.add_int64(ModelProto::ir_version, kIrVersion);
    out.add_string(ModelProto::producer_name, "ogive");
    out.add_message(ModelProto::graph, named_graph(bytes_));
    for (const auto& [domain, version] : {std::pair("", 13), std::pair("ai.onnx.ml", 2)}) {
      pbf_writer set(out, ModelProto::opset_import);
      set.add_string(kFirst, domain);
      set.add_int64(kSecond, version);
    }
    for (const auto& [key, value] : metadata) {
      pbf_writer entry(out, ModelProto::metadata);
      entry.add_string(kFirst, key);
      entry.add_string(kSecond, value);
    }
  });
  check_size(file.size());
  return file;
}

}  // namespace ogive::onnx
