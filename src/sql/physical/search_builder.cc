#include "sql/physical/search_builder.h"

#include "base/search/query_syntax.h"
#include "base/search/value_terms.h"
#include "base/types/array_value.h"

namespace bennu {

TermQuery SearchBuilder::query() {
  using enum plan::SearchCondition::Kind;
  const auto& [index, kind, argument] = search_.condition;
  const Value value = evaluateOnce(argument, run_);
  if (value.isNull()) return {};
  const DataType& type = index->layout.key.front().type;
  if (kind == HasElement) {
    std::string array;
    arrays::append(array, type, value);
    return queryForAll(termsOfValue(array, type));
  }
  const auto bytes = value.as<std::string_view>();
  if (kind == Contains) return queryForAll(termsOfValue(bytes, type));
  if (kind == Overlaps) return queryForAny(termsOfValue(bytes, type));
  return parse(bytes);
}

std::optional<TermQuery> SearchBuilder::scoredQuery() {
  const Value value = evaluateOnce(search_.scored, run_);
  return value.isNull() ? std::nullopt : std::optional(parse(value.as<std::string_view>()));
}

TermQuery SearchBuilder::parse(std::string_view search) {
  if (!analyzer_) analyzer_.emplace(search_.condition.index->analyzer);
  return parseSearch(search, *analyzer_);
}

}  // namespace bennu
