// Maps each Physical to its C++ type, and defines the order and equality that all code uses for
// those types.
#pragma once

#include <bennu/decimal.h>
#include <bennu/timestamp.h>

#include <cmath>
#include <concepts>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "base/types/data_type.h"

namespace bennu {

template <typename T>
inline constexpr Physical physicalOf = [] {
  if (std::same_as<T, double>) return Physical::Double;
  if (std::same_as<T, Decimal>) return Physical::Decimal;
  if (std::same_as<T, Timestamp>) return Physical::Timestamp;
  return std::same_as<T, std::string_view> ? Physical::Bytes : Physical::Int64;
}();

// Calls visit.operator()<T>(), where T is the C++ type of `physical`.
template <typename Visitor>
decltype(auto) withPhysical(Physical physical, Visitor&& visit) {  // NOLINT(*-missing-std-forward)
  switch (physical) {
    case Physical::Int64: return visit.template operator()<std::int64_t>();
    case Physical::Double: return visit.template operator()<double>();
    case Physical::Decimal: return visit.template operator()<Decimal>();
    case Physical::Timestamp: return visit.template operator()<Timestamp>();
    case Physical::Bytes: break;
  }
  return visit.template operator()<std::string_view>();
}

// isLess() and isEqual() define a total order: NaN equals itself and sorts after every other
// double, and -0 equals 0.
template <typename T>
[[nodiscard]] bool isLess(const T& left, const T& right) {
  if constexpr (std::same_as<T, double>) {
    return (left < right) | (std::isnan(right) & !std::isnan(left));
  } else {
    return left < right;
  }
}

template <typename T>
[[nodiscard]] bool isEqual(const T& left, const T& right) {
  if constexpr (std::same_as<T, double>) {
    return (left == right) | (std::isnan(left) & std::isnan(right));
  } else {
    return left == right;
  }
}

}  // namespace bennu
