// The C++ value of a SQL ARRAY.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "bennu/decimal.h"
#include "bennu/export.h"
#include "bennu/timestamp.h"

namespace bennu {

// An array that owns its elements. All the elements that are not NULL have the same type.
//
//   statement.setArray(1, Array{4, 3, 4});
//   std::vector<int> beats = results.getArray(1).toVector<int>();
class BENNU_API Array {
 public:
  // One element of the array. std::monostate stands for NULL. A time of day, an INTERVAL, a UUID
  // and JSONB are read as text.
  using Element = std::variant<std::monostate, bool, std::int64_t, double, Decimal, Timestamp,
                               std::string, std::vector<std::byte>>;

  Array() = default;
  // Copies `values`. T may be one of the types in Element, any other numeric type, a string type or
  // a sys_time. It may also be a std::optional of such a type, which is empty for NULL.
  template <typename T>
  Array(const std::vector<T>& values) {  // NOLINT(*-explicit-constructor)
    for (const T& value : values) elements_.push_back(elementOf(value));
  }
  template <typename T>
  Array(std::initializer_list<T> values) : Array(std::vector<T>(values)) {}

  [[nodiscard]] std::size_t size() const noexcept { return elements_.size(); }
  [[nodiscard]] bool empty() const noexcept { return elements_.empty(); }
  [[nodiscard]] const std::vector<Element>& elements() const noexcept { return elements_; }

  // Returns the element at `index`, which counts from 1 as in SQL. NULL is returned as zero or an
  // empty value, or as std::nullopt if T is a std::optional. Throws SQLException if there is no
  // such element, or if the element does not fit in T.
  template <typename T>
  [[nodiscard]] T get(std::size_t index) const {
    return read(at(index), static_cast<T*>(nullptr));
  }

  // Returns all the elements, each converted as by get().
  template <typename T>
  [[nodiscard]] std::vector<T> toVector() const {
    std::vector<T> values;
    for (std::size_t index = 1; index <= size(); ++index) values.push_back(get<T>(index));
    return values;
  }

  bool operator==(const Array&) const = default;

 private:
  template <typename T>
  static constexpr bool isTimePoint = requires { typename T::duration; };

  template <typename T>
  static T toTimePoint(const Timestamp& instant) {
    return instant.toSysTime<typename T::duration>();
  }

  [[nodiscard]] const Element& at(std::size_t index) const;
  [[noreturn]] static void failType();

  template <typename T>
  static Element elementOf(const std::optional<T>& value) {
    return value ? elementOf(*value) : Element();
  }

  template <typename T>
  static Element elementOf(const T& value) {
    if constexpr (std::integral<T> && !std::same_as<T, bool>) {
      if (!std::in_range<std::int64_t>(value)) failType();
      return static_cast<std::int64_t>(value);
    } else if constexpr (std::constructible_from<std::string, T>) {
      return std::string(value);
    } else {
      return value;
    }
  }

  template <typename T>
  static std::optional<T> read(const Element& element, std::optional<T>* /*type*/) {
    return element.index() == 0 ? std::nullopt
                                : std::optional(read(element, static_cast<T*>(nullptr)));
  }

  template <typename T>
  static T read(const Element& element, T* /*type*/) {
    const auto convert = []<typename Held>(const Held& held) -> T {
      constexpr bool isWhole = std::same_as<Held, std::int64_t>;
      if constexpr (std::same_as<Held, T>) {
        return held;
      } else if constexpr (std::same_as<Held, std::monostate>) {
        return T();
      } else if constexpr (isWhole && std::integral<T> && !std::same_as<T, bool>) {
        if (std::in_range<T>(held)) return static_cast<T>(held);
      } else if constexpr ((isWhole && std::same_as<T, Decimal>) ||
                           ((isWhole || std::same_as<Held, double>) && std::floating_point<T>)) {
        return static_cast<T>(held);
      } else if constexpr (std::same_as<Held, Decimal> && std::floating_point<T>) {
        return static_cast<T>(held.toDouble());
      } else if constexpr (std::same_as<Held, Timestamp> && isTimePoint<T>) {
        return toTimePoint<T>(held);
      }
      failType();
    };
    return std::visit(convert, element);
  }

  std::vector<Element> elements_;
};

}  // namespace bennu
