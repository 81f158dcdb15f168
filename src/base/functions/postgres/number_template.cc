// The templates in which PostgreSQL's TO_CHAR writes numbers, such as 'FM9,990.00'.
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <cmath>

#include "base/common/text.h"
#include "base/functions/postgres/date_template.h"
#include "base/functions/postgres/signatures.h"
#include "base/types/decimal_math.h"

namespace bennu::postgres {
namespace {

class NumberTemplate : public ParsedFromText {
 public:
  explicit NumberTemplate(Text text) {
    while (!text.empty()) take(text);
  }

  [[nodiscard]] std::string format(const Decimal& value) const {
    const Decimal rounded = decimal::round(value, static_cast<int>(fractionDigits_));
    const bool isNegative = rounded.unscaled() < 0;
    const std::string digits = digitsOf(rounded);
    std::string text;
    std::size_t next = 0;
    bool hasStarted = false;
    const auto start = [&] {
      if (!std::exchange(hasStarted, true)) text += leadingSign(isNegative);
    };
    for (const auto& [symbol, literal] : items_) {
      if (symbol == '9' || symbol == '0') {
        const char digit = digits[next++];
        if (digit != ' ') start();
        text += digit == ' ' ? filler() : std::string(digit == '\0' ? 0 : 1, digit);
      } else if (symbol == '.') {
        start();
        text += '.';
      } else if (symbol == ',') {
        text += hasStarted ? "," : filler();
      } else if (symbol == 't') {
        if (!isNegative && fractionDigits_ == 0)
          text += ordinalSuffix(static_cast<int64_t>(rounded.unscaled() % 100), literal);
      } else {
        text += symbol == '\0' ? literal : signFor(symbol, isNegative, hasStarted);
      }
    }
    return text;
  }

 private:
  void take(Text& text) {
    constexpr auto words = std::to_array<std::pair<Text, char>>({{"FM", 'f'},
                                                                 {"MI", 'm'},
                                                                 {"PL", 'p'},
                                                                 {"SG", 'g'},
                                                                 {"PR", 'r'},
                                                                 {"TH", 't'},
                                                                 {"EEEE", '?'},
                                                                 {"RN", '?'},
                                                                 {"V", '?'},
                                                                 {"S", 's'},
                                                                 {"D", '.'},
                                                                 {".", '.'},
                                                                 {"G", ','},
                                                                 {",", ','},
                                                                 {"9", '9'},
                                                                 {"0", '0'},
                                                                 {"L", 'l'}});
    if (text.starts_with('"')) {
      const std::size_t end = std::min(text.find('"', 1), text.size());
      items_.emplace_back('\0', text.substr(1, end - 1));
      return text.remove_prefix(std::min(end + 1, text.size()));
    }
    const auto* found = std::ranges::find_if(
        words, [&](const auto& each) { return absl::StartsWithIgnoreCase(text, each.first); });
    const char symbol = found == words.end() ? '\0' : found->second;
    const Text written = text.substr(0, symbol == '\0' ? 1 : found->first.size());
    text.remove_prefix(written.size());
    if (symbol == '?')
      fail(ErrorCode::NotSupported, "{} is not supported in the template of a number.", written);
    if (symbol == '9' || symbol == '0') {
      if (symbol == '0' && !hasPoint_) firstZero_ = std::min(firstZero_, wholeDigits_);
      ++(hasPoint_ ? fractionDigits_ : wholeDigits_);
      if (symbol == '0') keptFractionDigits_ = fractionDigits_;
    }
    if (symbol == '.' && std::exchange(hasPoint_, true))
      fail(ErrorCode::Syntax, "Syntax error: the template has two decimal points.");
    if (symbol == 's') isSignFirst_ = wholeDigits_ + fractionDigits_ == 0;
    if (Text("msgr").find(symbol) != Text::npos) sign_ = symbol;
    isTrimmed_ |= symbol == 'f';
    if (symbol != 'f')
      items_.emplace_back(symbol == 'l' ? '\0' : symbol, symbol == 'l' ? " " : written);
  }

  // Returns a character for each digit of the template: a space for padding, and a zero byte for a
  // digit that is left out.
  [[nodiscard]] std::string digitsOf(const Decimal& rounded) const {
    const std::string written =
        (rounded.unscaled() < 0 ? decimal::negate(rounded) : rounded).toString();
    const std::size_t point = std::min(written.find('.'), written.size());
    std::string whole = written.substr(0, point);
    std::string fraction = written.substr(std::min(point + 1, written.size()));
    fraction.resize(fractionDigits_, '0');
    for (std::size_t i = fractionDigits_;
         isTrimmed_ && i > keptFractionDigits_ && fraction[i - 1] == '0'; --i)
      fraction[i - 1] = '\0';
    if (whole == "0" && (wholeDigits_ == 0 || (!fraction.empty() && fraction[0] != '\0')))
      whole.clear();
    if (whole.size() > wholeDigits_) return std::string(wholeDigits_ + fractionDigits_, '#');
    while (whole.size() < wholeDigits_)
      whole.insert(0, 1, wholeDigits_ - whole.size() > firstZero_ ? '0' : ' ');
    return whole + fraction;
  }

  [[nodiscard]] std::string filler() const { return isTrimmed_ ? "" : " "; }

  // Returns what stands just before the first digit.
  [[nodiscard]] std::string leadingSign(bool isNegative) const {
    if (sign_ == 's' && isSignFirst_) return isNegative ? "-" : "+";
    if (sign_ != '\0' && sign_ != 'r') return "";
    return isNegative ? std::string(sign_ == 'r' ? "<" : "-") : filler();
  }

  [[nodiscard]] std::string signFor(char symbol, bool isNegative, bool followsDigits) const {
    if (symbol == 's' && !followsDigits) return "";
    if (symbol == 's' || symbol == 'g') return isNegative ? "-" : "+";
    if (symbol == 'p') return isNegative ? filler() : "+";
    return isNegative ? std::string(symbol == 'r' ? ">" : "-") : filler();
  }

  std::vector<std::pair<char, std::string>> items_;  // The symbol of each item, and its text.
  std::size_t wholeDigits_ = 0;
  std::size_t fractionDigits_ = 0;
  std::size_t keptFractionDigits_ = 0;
  std::size_t firstZero_ = SIZE_MAX;
  char sign_ = '\0';
  bool isSignFirst_ = false;
  bool hasPoint_ = false;
  bool isTrimmed_ = false;
};

// The template says how many digits are read. Separators and currency signs are skipped.
Decimal numberIn(Text text, Text form) {
  const auto countDigits = [](Text part) {
    return std::ranges::count(part, '9') + std::ranges::count(part, '0');
  };
  const std::size_t point = std::min(form.find_first_of(".Dd"), form.size());
  std::string number = text.find_first_of("-<") == Text::npos ? "" : "-";
  auto wanted = countDigits(form.substr(0, point));
  for (const char character : text) {
    if (character == '.' && point < form.size()) {
      wanted = countDigits(form.substr(point));
      number += '.';
    } else if (absl::ascii_isdigit(character) && wanted-- > 0) {
      number += character;
    }
  }
  if (const std::optional<Decimal> value = decimal::parse(number)) return *value;
  fail(ErrorCode::IllegalData, "'{}' is not a number.", text::excerpt(text));
}

}  // namespace

void addNumberFormats(FunctionRegistry& registry) {
  define(
      registry, {"TO_CHAR", "A number in a template such as `'FM9,990.00'`."},
      [](int64_t value, const NumberTemplate& form) { return form.format(Decimal(value)); },
      [](const Decimal& value, const NumberTemplate& form) { return form.format(value); },
      [](double value, const NumberTemplate& form) {
        if (!std::isfinite(value)) failOutOfRange("a template");
        return form.format(decimal::withinLimits(decimal::fromFloating(value)));
      });
  define(registry, {"TO_NUMBER", "Reads a number in a template of TO_CHAR."},
         [](Text text, Text form) { return numberIn(text, form); });
}

}  // namespace bennu::postgres
