#include "base/types/value.h"

#include <bit>

namespace bennu {

bool Value::isIdenticalTo(const Value& other) const {
  if (data_.index() != other.data_.index()) return false;
  if (const auto* number = std::get_if<double>(&data_)) {
    return std::bit_cast<std::uint64_t>(*number) ==
           std::bit_cast<std::uint64_t>(other.as<double>());
  }
  if (const auto* number = std::get_if<Decimal>(&data_)) {
    if (number->scale() != other.as<Decimal>().scale()) return false;
  }
  return data_ == other.data_;
}

}  // namespace bennu
