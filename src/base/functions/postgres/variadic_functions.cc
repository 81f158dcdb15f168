// PostgreSQL's functions that take any number of arguments.
#include <re2/re2.h>

#include "base/common/limits.h"
#include "base/common/text.h"
#include "base/functions/postgres/signatures.h"
#include "base/types/key_codec.h"
#include "base/types/postgres_text.h"

namespace bennu::postgres {
namespace {

ParameterRule atLeast(std::size_t count, DataType type) {
  return [=](TypeList types) {
    return types.size() >= count ? std::optional(std::vector(types.size(), type)) : std::nullopt;
  };
}

std::optional<std::vector<DataType>> unchanged(TypeList types) {
  return std::vector(types.begin(), types.end());
}

Value joinedWith(Text separator, Values parts) {
  std::string text;
  Text before;
  for (const Value& part : parts) {
    if (!part.isNull())
      limits::requireValueSize(
          text.append(std::exchange(before, separator)).append(part.as<Text>()).size());
  }
  return Value(text);
}

std::string formattedAs(char conversion, const Value& value) {
  if (conversion == 'L') return value.isNull() ? "NULL" : quoteLiteral(value.as<Text>());
  if (conversion == 's') return std::string(value.isNull() ? "" : value.as<Text>());
  if (value.isNull())
    failAs(states::nullValueNotAllowed, {}, ErrorCode::IllegalData,
           "NULL cannot be formatted as a name.");
  return quoteIdentifier(value.as<Text>());
}

Value formatted(Values values, TypeList /*types*/) {
  static const LazyRE2 specifier = {R"(%(?:([1-9]\d{0,5})\$)?(-?)(\d{1,6})?([sIL]))"};
  if (values[0].isNull()) return {};
  std::string text;
  std::size_t next = 1;
  for (Text rest = values[0].as<Text>(); !rest.empty();) {
    if (!rest.starts_with('%') || rest.starts_with("%%")) {
      text += rest.front();
      rest.remove_prefix(rest.starts_with('%') ? 2 : 1);
      continue;
    }
    std::optional<std::size_t> position;
    std::optional<std::size_t> width;
    Text flags;
    char conversion = 0;
    if (!RE2::Consume(&rest, *specifier, &position, &flags, &width, &conversion))
      failArgument("FORMAT takes %s, %I, %L and %%, but not '{}'.", text::excerpt(rest));
    next = position.value_or(next);
    if (next >= values.size()) failArgument("FORMAT has too few arguments.");
    const std::string part = formattedAs(conversion, values[next++]);
    const std::string padding(
        width.value_or(0) - std::min(width.value_or(0), text::countCharacters(part)), ' ');
    limits::requireValueSize(text.append(flags.empty() ? padding + part : part + padding).size());
  }
  return Value(text);
}

Value sortKeyOf(Values values, TypeList types) {
  std::string key(values[0].as<Text>().ends_with(operators::distinctMark) ? 1 : 0,
                  operators::distinctMark);
  for (std::size_t i = 1; i < values.size(); ++i) {
    const char direction = values[0].as<Text>()[i - 1];
    const bool nullsLast = direction >= operators::sortDirection(false, true);
    key += values[i].isNull() == nullsLast ? '\1' : '\0';
    if (!values[i].isNull())
      appendKeyPart(key,
                    {.type = types[i],
                     .isDescending = direction == operators::sortDirection(true, nullsLast)},
                    values[i]);
  }
  return Value(key);
}

}  // namespace

void addVariadicFunctions(FunctionRegistry& registry) {
  const auto ofTexts = [](const char* name, const char* summary) {
    return ScalarInfo{name, summary, Volatility::Immutable, always(TypeId::Varchar),
                      ArgumentForm::Text};
  };
  registry.add(rowByRow(ofTexts("CONCAT", "The text of each argument that is not NULL."), "T, ...",
                        atLeast(1, TypeId::Varchar),
                        [](Values values, TypeList) { return joinedWith("", values); }));
  registry.add(rowByRow(
      ofTexts("CONCAT_WS", "CONCAT, with the first argument between the others."),
      "VARCHAR, T, ...", atLeast(2, TypeId::Varchar), [](Values values, TypeList) {
        return values[0].isNull() ? Value() : joinedWith(values[0].as<Text>(), values.subspan(1));
      }));
  registry.add(rowByRow(ofTexts("FORMAT",
                                "The text with its arguments in place of `%s`, or quoted as names "
                                "by `%I` and as strings by `%L`."),
                        "VARCHAR, T, ...", atLeast(1, TypeId::Varchar), formatted));
  registry.add(rowByRow({"NUM_NULLS", "The number of arguments that are NULL.",
                         Volatility::Immutable, always(TypeId::Integer)},
                        "T, ...", unchanged, [](Values values, TypeList) {
                          return Value(int64_t{std::ranges::count(values, true, &Value::isNull)});
                        }));
  registry.add(rowByRow({"NUM_NONNULLS", "The number of arguments that are not NULL.",
                         Volatility::Immutable, always(TypeId::Integer)},
                        "T, ...", unchanged, [](Values values, TypeList) {
                          return Value(int64_t{std::ranges::count(values, false, &Value::isNull)});
                        }));
  registry.add(
      rowByRow({.name = std::string(operators::sortKey), .resultType = always(TypeId::Varbinary)},
               "", unchanged, sortKeyOf));
  addExtreme(registry, "GREATEST", "The greatest argument that is not NULL.", 1, true);
  addExtreme(registry, "LEAST", "The least argument that is not NULL.", -1, true);
}

}  // namespace bennu::postgres
