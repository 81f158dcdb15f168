#pragma once

#include <array>
#include <string>
#include <string_view>

#include "base/types/data_type.h"
#include "execution/copy/loose_dates.h"

namespace bennu {

// The ways in which a file may write its numbers.
enum class NumberStyle : std::uint8_t {
  Plain,         // 1234.5
  Grouped,       // 1,234.5
  DecimalComma,  // 1234,5 or 1.234,5
};

// Finds a type that holds every value of a column of text without loss.
class TypeGuess {
 public:
  // `datePattern` is the DATEFORMAT option, or empty.
  explicit TypeGuess(const std::string& datePattern = "");

  // Blank text stands for NULL. With `isString`, the text can be neither a number nor a boolean.
  void add(std::string_view text, bool isString = false);
  void merge(const TypeGuess& other);

  [[nodiscard]] bool isEmpty() const { return !hasValue_; }
  [[nodiscard]] DataType type(NumberStyle style = NumberStyle::Plain) const;
  [[nodiscard]] const DateOrders& dateOrders() const { return orders_; }

 private:
  // What the values need of a numeric type, if they are read in one style.
  struct Numbers {
    void add(std::string_view text, NumberStyle style);
    void merge(const Numbers& other);
    [[nodiscard]] DataType type() const;

    bool fit = true;
    bool hasFinite = false;
    bool hasExponent = false;
    bool fitBigInt = true;
    bool fitDouble = true;
    bool fitDecimal = true;
    int wholeDigits = 0;
    int scale = 0;
  };

  void addTime(std::string_view text);

  bool hasValue_ = false;
  bool areBooleans_ = true;
  std::array<Numbers, 3> numbers_;  // One for each NumberStyle.
  bool areTimesOfDay_ = true;
  bool areDates_ = true;
  bool hasTime_ = false;
  bool needsInstant_ = false;  // A value has a zone, or is finer than a microsecond.
  LooseDates dates_;
  DateOrders orders_;
};

}  // namespace bennu
