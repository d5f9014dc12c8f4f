// Plain structs as bytes, for a file or another rank. A struct lists its fields once:
//
//     void fields(auto& visit) { visit(rows, names); }
//
// Numbers are little-endian, and a string or vector is its length in 8 bytes and then its elements.
#pragma once

#include <ogive/errors.h>

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

namespace ogive {

static_assert(std::endian::native == std::endian::little);

struct Packer {
  std::string bytes = {};

  template <class... Values>
  void operator()(const Values&... values) {
    (add(values), ...);
  }

 private:
  template <class Value>
  void add(const Value& value) {
    if constexpr (std::is_arithmetic_v<Value> || std::is_enum_v<Value>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (requires { value.size(); }) {
      add<std::uint64_t>(value.size());
      if constexpr (std::is_arithmetic_v<typename Value::value_type>) {
        bytes.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof value[0]);
      } else {
        for (const auto& element : value) add(element);
      }
    } else {
      const_cast<Value&>(value).fields(*this);  // The visit only reads.
    }
  }
};

/// Throws `InputError` where the bytes run out.
struct Unpacker {
  std::string_view bytes;

  template <class... Values>
  void operator()(Values&... values) {
    (take(values), ...);
  }

 private:
  void require(std::uint64_t count, std::size_t size) const {
    if (count > bytes.size() / size) throw InputError("a record ends early");
  }

  void copy(void* to, std::size_t size) {
    require(size, 1);
    if (size > 0) std::memcpy(to, bytes.data(), size);
    bytes.remove_prefix(size);
  }

  template <class Value>
  void take(Value& value) {
    if constexpr (std::is_same_v<Value, bool>) {
      std::uint8_t byte = 0;
      take(byte);
      value = byte != 0;
    } else if constexpr (std::is_arithmetic_v<Value> || std::is_enum_v<Value>) {
      copy(&value, sizeof value);
    } else if constexpr (requires { value.size(); }) {
      constexpr bool kFlat = std::is_arithmetic_v<typename Value::value_type>;
      std::uint64_t count = 0;
      take(count);
      require(count, kFlat ? sizeof value[0] : sizeof count);
      value.resize(count);
      if constexpr (kFlat) {
        copy(value.data(), count * sizeof value[0]);
      } else {
        for (auto& element : value) take(element);
      }
    } else {
      value.fields(*this);
    }
  }
};

template <class Value>
std::string packed(const Value& value) {
  Packer packer;
  packer(value);
  return std::move(packer.bytes);
}

/// A struct in a vector must pack to 8 bytes or more.
template <class Value>
Value unpacked(std::string_view bytes) {
  Value value = {};
  Unpacker{bytes}(value);
  return value;
}

}  // namespace ogive
