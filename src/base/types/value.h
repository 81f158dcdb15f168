#pragma once

#include <string>
#include <string_view>
#include <variant>

#include "base/types/physical.h"

namespace bennu {

// A single value, or NULL, that owns its bytes. It does not store its SQL type, which the caller
// knows from the context.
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

  // T must be the value's physical type. A returned string_view is valid until the value changes.
  template <typename T>
  [[nodiscard]] T as() const {
    return std::get<Stored<T>>(data_);
  }

  // Replaces the value. A new string reuses the memory of the old string.
  template <typename T>
  void set(const T& value) {
    if (auto* held = std::get_if<Stored<T>>(&data_)) {
      *held = value;
    } else {
      data_.emplace<Stored<T>>(value);
    }
  }

  // Returns whether both values have the same physical type and the same representation. Unlike in
  // SQL, 1.5 differs from 1.50.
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
