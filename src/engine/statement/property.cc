#include "engine/statement/property.h"

#include <absl/strings/numbers.h>

#include "base/common/text.h"
#include "base/functions/date_pattern.h"
#include "base/types/value_text.h"

namespace bennu {

Property::Property(const CommandContext& context, const ast::Name& name,
                   const ast::Expression* value)
    : context_(&context),
      name_(text::toUpperAscii(name.text)),
      at_(name.position),
      written_(value) {
  if (!value) return;
  if (const auto* word = value->as<ast::ColumnName>(); word && word->qualifiers.empty()) {
    value_ = word->name.text;
    return;
  }
  const TypedValue computed = context.evaluate(*value, ErrorCode::BadProperty, name_);
  if (!computed.value.isNull()) value_ = toText(computed.value, computed.type);
}

std::string Property::word() const { return text::toUpperAscii(value_.value_or("")); }

const std::string& Property::text() const {
  if (!value_ || value_->empty()) refuse("a name");
  return *value_;
}

std::string Property::path() const { return context_->evaluatePath(*written_, name_); }

char Property::character() const {
  if (text() == "\\t" || word() == "TAB") return '\t';
  if (text().size() != 1 || text() == "\n" || text() == "\r")
    refuse("one character of ASCII, other than a line break");
  return text().front();
}

const std::string& Property::datePattern() const {
  if (text().find('%') != std::string::npos)
    refuse("a pattern in letters, such as 'dd/MM/yyyy HH:mm'");
  std::optional<DatePattern> pattern;
  try {
    pattern.emplace(text());
  } catch (const SQLException& error) {
    refuseHere(ErrorCode::BadProperty,
               fmt::format("is not valid. {}", text::trimRight(error.getReason(), ".")));
  }
  // A pattern with these gaps is of use for formatting, but would read wrong dates.
  const auto has = [&](std::string_view letters) { return pattern->hasAnyOf(letters); };
  if ((has("d") && !has("ML")) || (has("m") && !has("HhKk")) || (has("hK") && !has("a")))
    refuse(
        "a pattern such as 'dd/MM/yyyy HH:mm', where case matters: MM is the month and mm the "
        "minute, and hh needs a for AM or PM");
  return text();
}

bool Property::boolean() const {
  if (word() != "TRUE" && word() != "FALSE") refuse("TRUE or FALSE");
  return word() == "TRUE";
}

bool Property::flag() const {
  if (!written_ || word() == "ON" || word() == "1") return true;
  return word() != "OFF" && word() != "0" && boolean();
}

std::int64_t Property::number(std::int64_t lowest, std::int64_t highest, ErrorCode code) const {
  std::int64_t number = 0;
  if (!absl::SimpleAtoi(word(), &number) || number < lowest || number > highest) {
    refuse(highest == INT64_MAX ? fmt::format("a whole number of at least {}", lowest)
                                : fmt::format("a whole number from {} to {}", lowest, highest),
           code);
  }
  return number;
}

void Property::refuse(std::string_view wanted, ErrorCode code) const {
  failAt(at_, code, "{} takes {}, not {}.", name_, wanted, text::excerpt(value_.value_or("NULL")));
}

void Property::refuseHere(ErrorCode code, std::string_view reason) const {
  failAt(at_, code, "{} {}.", name_, reason);
}

void Property::ignore(std::string_view reason) const {
  context_->outcome.warnings.push_back(fmt::format("{} is ignored: {}.", name_, reason));
}

}  // namespace bennu
