#include "base/schema/error_details.h"

#include <fmt/ranges.h>

#include "base/common/text.h"
#include "base/schema/postgres_names.h"
#include "base/types/postgres_text.h"
#include "base/types/value_text.h"

namespace bennu {
namespace {

std::string keyDetail(std::span<const ColumnValue> key, bool quotesNames) {
  std::vector<std::string> names;
  std::vector<std::string> texts;
  for (const auto& [column, value] : key) {
    const std::string name = postgres::swapCase(column->name);
    names.push_back(quotesNames && !column->storedExpression ? postgres::quoteIdentifier(name)
                                                             : name);
    texts.push_back(value.isNull() ? "null"
                                   : text::excerpt(postgres::formatText(value, column->type,
                                                                        postgres::defaultStyle())));
  }
  return fmt::format("Key ({})=({})", fmt::join(names, ", "), fmt::join(texts, ", "));
}

}  // namespace

std::string describeColumnValues(std::span<const ColumnValue> values) {
  std::vector<std::string> names;
  std::vector<std::string> texts;
  for (const auto& [column, value] : values) {
    names.push_back(column->storedExpression ? column->name : quoteIfNeeded(column->name));
    texts.push_back(describeValue(value, column->type));
  }
  return fmt::format("({}) = ({})", fmt::join(names, ", "), fmt::join(texts, ", "));
}

std::string detailOfDuplicate(std::span<const ColumnValue> key) {
  return keyDetail(key, /*quotesNames=*/true) + " already exists.";
}

std::string detailOfReference(std::span<const ColumnValue> key, const QualifiedName& other,
                              bool isParentMissing) {
  return fmt::format(R"({} {} table "{}".)", keyDetail(key, /*quotesNames=*/false),
                     isParentMissing ? "is not present in" : "is still referenced from",
                     postgres::swapCase(other.name));
}

}  // namespace bennu
