#include "base/types/representation.h"

#include <cmath>

#include "base/types/decimal_math.h"

namespace bennu {

std::int64_t representationOf(const Vector& values, std::size_t row) {
  if (values.physical == Physical::Decimal) return values.at<Decimal>(row).scale();
  const double number = values.at<double>(row);
  return number == 0 && std::signbit(number) ? 1 : 0;
}

Value withRepresentation(const Value& value, const DataType& type, std::int64_t representation) {
  if (type.isFloating()) return representation == 0 ? value : Value(-0.0);
  const auto number = value.as<Decimal>();
  return Value(
      decimal::fit(number, decimal::maxDigits, static_cast<int>(representation)).value_or(number));
}

}  // namespace bennu
