#pragma once

#include <bennu/export.h>

#include <compare>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>

namespace bennu {

// An exact decimal number of up to 38 digits, whose value is unscaled() / 10^scale(). Comparisons
// are by value, so 1.5 equals 1.50, but toString() shows all the decimal places of the scale.
class BENNU_API Decimal {
 public:
  __extension__ using Unscaled = __int128;

  constexpr Decimal() = default;
  // For example, Decimal(1999, 2) is 19.99. Requires at most 38 digits: a statement rejects a value
  // that has more.
  constexpr explicit Decimal(Unscaled unscaled, int scale = 0)
      : low_(static_cast<std::uint64_t>(unscaled)),
        high_(static_cast<std::int64_t>(unscaled >> 64)),
        scale_(scale) {}
  // Parses text such as "-12.50" or "1e-3". Throws SQLException if the text is not a number, or if
  // the number is too large.
  explicit Decimal(std::string_view text);
  // A double rarely holds exactly the decimal that was meant, so pass the number as text instead.
  explicit Decimal(double) = delete;
  constexpr explicit Decimal(int whole) : Decimal(Unscaled{whole}) {}
  constexpr explicit Decimal(long whole) : Decimal(Unscaled{whole}) {}
  constexpr explicit Decimal(long long whole) : Decimal(Unscaled{whole}) {}

  [[nodiscard]] constexpr Unscaled unscaled() const noexcept {
    return (Unscaled{high_} << 64) | low_;
  }
  [[nodiscard]] constexpr int scale() const noexcept { return scale_; }

  // Formats the number with all its digits, and with no exponent or thousands separators.
  [[nodiscard]] std::string toString() const;
  // Returns the nearest double.
  [[nodiscard]] double toDouble() const;

  std::weak_ordering operator<=>(const Decimal& other) const noexcept;
  bool operator==(const Decimal& other) const noexcept { return std::is_eq(*this <=> other); }

 private:
  std::uint64_t low_ = 0;
  std::int64_t high_ = 0;
  int scale_ = 0;
};

BENNU_API std::ostream& operator<<(std::ostream& out, const Decimal& value);

}  // namespace bennu
