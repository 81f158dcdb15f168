#include "sql/physical/key_set_builder.h"

#include <cmath>
#include <vector>

#include "base/functions/like_pattern.h"
#include "base/types/array_value.h"
#include "base/types/calendar.h"
#include "base/types/decimal_math.h"

namespace bennu {
namespace {

using Kind = KeyCondition::Kind;

// Describes where a value lies among the values that a key column can hold.
struct ValuePlacement {
  enum Relation : std::uint8_t { BelowAll, At, JustAbove };

  Relation relation = At;
  // The column value that the value is at or just above. NULL stands for the value itself.
  Value nearest;
};

ValuePlacement placeInteger(std::int64_t floor, bool isExact, const DataType& column) {
  if (floor < -column.highest() - 1) return {ValuePlacement::BelowAll};
  if (floor > column.highest()) return {ValuePlacement::JustAbove, Value(column.highest())};
  return {isExact ? ValuePlacement::At : ValuePlacement::JustAbove, Value(floor)};
}

ValuePlacement placeDecimal(const Decimal& value, const DataType& column) {
  if (value < Decimal(INT64_MIN)) return {ValuePlacement::BelowAll};
  if (value > Decimal(INT64_MAX)) return placeInteger(INT64_MAX, false, column);
  const Decimal floor = decimal::round(value, 0, decimal::Rounding::Floor);
  return placeInteger(*decimal::toInt64(floor), floor == value, column);
}

ValuePlacement placeFloat(double value) {
  const auto nearest = static_cast<float>(value);
  if (isEqual<double>(nearest, value)) return {};
  return {ValuePlacement::JustAbove,
          Value(double{nearest < value ? nearest : std::nextafter(nearest, -INFINITY)})};
}

ValuePlacement place(const Value& value, const DataType& type, const DataType& column) {
  if (column.id == TypeId::Float) return placeFloat(value.as<double>());
  if (column.physical() != Physical::Int64) return {};
  if (type.id == TypeId::Decimal) return placeDecimal(value.as<Decimal>(), column);
  if (type.id != TypeId::Timestamp) return placeInteger(value.as<std::int64_t>(), true, column);
  const auto instant = value.as<Timestamp>();
  return placeInteger(calendar::toMillis(instant), instant.nanos % calendar::nanosPerMilli == 0,
                      column);
}

}  // namespace

const Value& KeySetBuilder::valueOf(const ExprPtr& expression) {
  if (const auto* parameter = expression->as<expr::Parameter>()) {
    return run_.parameters[parameter->index];
  }
  if (const auto* constant = expression->as<expr::Constant>()) return constant->value;
  std::unique_ptr<Evaluator>& evaluator = evaluators_[expression.get()];
  if (!evaluator) evaluator = Evaluator::compile(expression, {}, run_);
  computed_ = evaluator->evaluateFixed().valueAt(0);
  return computed_;
}

std::string_view KeySetBuilder::wholeKey() {
  key_.start(layout_);
  for (std::size_t position = 0; position < layout_.key.size(); ++position) {
    const KeyPart& part = layout_.key[position];
    const Value& value = valueOf(access_.wholeKey[position]);
    if (value.isNull()) return {};
    const ValuePlacement placement = place(value, access_.wholeKey[position]->type, part.type);
    if (placement.relation != ValuePlacement::At) return {};
    key_.add(part, placement.nearest.isNull() ? value : placement.nearest);
  }
  return key_.finish();
}

KeySet KeySetBuilder::keys() {
  const KeySet set = fill(access_.condition);
  return access_.scansOneRange ? set.widenedToOneRange() : set;
}

KeySet KeySetBuilder::compare(std::size_t position, Comparison comparison,
                              const ExprPtr& expression) {
  return compare(position, comparison, valueOf(expression), expression->type);
}

KeySet KeySetBuilder::inRuntimeFilter(std::size_t position, const Expr& runtimeFilter) const {
  const std::size_t index = runtimeFilter.as<expr::InRuntimeFilter>()->index;
  if (index >= run_.runtimeFilters.size()) return {};
  const auto& [form, values, members] = run_.runtimeFilters[index];
  const DataType& type = runtimeFilter.arguments[0]->type;
  if (form == RuntimeFilter::Form::Unknown) return {};
  if (form == RuntimeFilter::Form::Range) {
    return KeySet::intersectionOf(
        std::array{compare(position, Comparison::GreaterOrEqual, values[0], type),
                   compare(position, Comparison::LessOrEqual, values[1], type)});
  }
  std::vector<KeySet> points;
  for (const Value& value : values)
    points.push_back(compare(position, Comparison::Equal, value, type));
  return points.empty() ? KeySet::nothing() : KeySet::unionOf(points);
}

KeySet KeySetBuilder::inArray(std::size_t position, const ExprPtr& array) {
  const Value& value = valueOf(array);
  const VectorBuffer elements =
      arrays::decode(value.isNull() ? "" : value.as<std::string_view>(), array->type);
  std::vector<KeySet> points;
  for (std::size_t i = 0; i < elements.size(); ++i) {
    points.push_back(compare(position, Comparison::Equal, elements.view(i).valueAt(0),
                             array->type.elementType()));
  }
  return points.empty() ? KeySet::nothing() : KeySet::unionOf(points);
}

KeySet KeySetBuilder::compare(std::size_t position, Comparison comparison, const Value& value,
                              const DataType& type) const {
  const KeyPart& part = layout_.key[position];
  if (value.isNull()) return KeySet::nothing();
  const ValuePlacement placement = place(value, type, part.type);
  const Value& bound = placement.nearest.isNull() ? value : placement.nearest;
  const bool isAt = placement.relation == ValuePlacement::At;
  if (comparison == Comparison::Equal) {
    return isAt ? KeySet::equalTo(position, part, bound) : KeySet::nothing();
  }
  const bool wantsAbove =
      comparison == Comparison::Greater || comparison == Comparison::GreaterOrEqual;
  if (placement.relation == ValuePlacement::BelowAll) {
    return wantsAbove ? KeySet::isNotNull(position, part) : KeySet::nothing();
  }
  return wantsAbove
             ? KeySet::above(position, part, bound,
                             isAt && comparison == Comparison::GreaterOrEqual)
             : KeySet::below(position, part, bound, !isAt || comparison == Comparison::LessOrEqual);
}

KeySet KeySetBuilder::fill(const KeyCondition& condition) {
  const std::size_t position = condition.position;
  const KeyPart& part = layout_.key[position];
  std::vector<KeySet> sets;
  sets.reserve(condition.parts.size());
  for (const KeyCondition& each : condition.parts) sets.push_back(fill(each));
  switch (condition.kind) {
    case Kind::All: return KeySet::intersectionOf(sets);
    case Kind::Any: return KeySet::unionOf(sets);
    case Kind::Compare: return compare(position, condition.comparison, condition.values[0]);
    case Kind::InRuntimeFilter: return inRuntimeFilter(position, *condition.values[0]);
    case Kind::InArray: return inArray(position, condition.values[0]);
    case Kind::IsNull: return KeySet::isNull(position, part);
    case Kind::IsNotNull: return KeySet::isNotNull(position, part);
    case Kind::Fixed:
      return valueOf(condition.values[0]).isIdenticalTo(Value::boolean(true)) ? KeySet()
                                                                              : KeySet::nothing();
    case Kind::In:
      for (const ExprPtr& item : condition.values) {
        sets.push_back(compare(position, Comparison::Equal, item));
      }
      return KeySet::unionOf(sets);
    case Kind::Like:
    case Kind::Prefix: break;
  }
  const Value& value = valueOf(condition.values[0]);
  if (value.isNull()) return KeySet::nothing();
  const auto text = value.as<std::string_view>();
  if (condition.kind == Kind::Prefix) return KeySet::startingWith(position, part, text);
  const LikePattern pattern(text);
  return pattern.isLiteral() ? KeySet::equalTo(position, part, Value(pattern.prefix()))
                             : KeySet::startingWith(position, part, pattern.prefix());
}

}  // namespace bennu
