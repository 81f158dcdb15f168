#pragma once

#include <string>
#include <string_view>
#include <variant>

#include "base/types/physical.h"

namespace bennu {

// One value, or NULL, that owns its bytes. Its SQL type is known from its place, not kept here.
class Value {
 public:
  Value() = default;
  explicit Value(std::int64_t value) : data_(value) {}
  explicit Value(double value) : data_(value) {}
  explicit Value(const Decimal& value) : data_(value) {}
  explicit Value(const Timestamp& value) : data_(value) {}
  explicit Value(std::string_view value) : data_(std::string(value)) {}
  [[nodiscard]] static Value boolean(bool value) { return Value(std::int64_t{value}); }

  [[nodiscard]] bool isNull() const { return data_.index() == 0; }

  // T is the value's physical type. A string_view lasts as long as the value is unchanged.
  template <typename T>
  [[nodiscard]] T as() const {
    return std::get<Stored<T>>(data_);
  }

  // Reuses the memory of the text that it replaces.
  template <typename T>
  void set(const T& value) {
    if (auto* held = std::get_if<Stored<T>>(&data_)) {
      *held = value;
    } else {
      data_.emplace<Stored<T>>(value);
    }
  }

  // The same physical type and the same spelling: unlike in SQL, 1.5 differs from 1.50.
  [[nodiscard]] bool isIdenticalTo(const Value& other) const;

 private:
  template <typename T>
  using Stored = std::conditional_t<std::same_as<T, std::string_view>, std::string, T>;

  std::variant<std::monostate, std::int64_t, double, Decimal, Timestamp, std::string> data_;
};

struct TypedValue {
  DataType type;
  Value value;
};

}  // namespace bennu
