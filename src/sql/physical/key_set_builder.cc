#include "sql/physical/key_set_builder.h"

#include <algorithm>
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
  if (type.physical() != Physical::Timestamp)
    return placeInteger(value.as<std::int64_t>(), true, column);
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
  skipped_ = 0;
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
  return oneOf(position, values, type);
}

KeySet KeySetBuilder::oneOf(std::size_t position, std::span<const Value> values,
                            const DataType& type) const {
  const KeyPart& part = layout_.key[position];
  std::vector<Value> points;
  points.reserve(values.size());
  for (const Value& value : values) {
    if (value.isNull()) continue;
    const ValuePlacement placement = place(value, type, part.type);
    if (placement.relation == ValuePlacement::At)
      points.push_back(placement.nearest.isNull() ? value : placement.nearest);
  }
  return KeySet::oneOf(position - skipped_, part, points);
}

KeySet KeySetBuilder::inArray(std::size_t position, const ExprPtr& array) {
  const Value& value = valueOf(array);
  const VectorBuffer elements =
      arrays::decode(value.isNull() ? "" : value.as<std::string_view>(), array->type);
  std::vector<Value> values;
  for (std::size_t i = 0; i < elements.size(); ++i) values.push_back(elements.view(i).valueAt(0));
  return oneOf(position, values, array->type.elementType());
}

KeySet KeySetBuilder::compare(std::size_t position, Comparison comparison, const Value& value,
                              const DataType& type) const {
  const KeyPart& part = layout_.key[position];
  if (value.isNull()) return KeySet::nothing();
  const ValuePlacement placement = place(value, type, part.type);
  const Value& bound = placement.nearest.isNull() ? value : placement.nearest;
  const bool isAt = placement.relation == ValuePlacement::At;
  if (comparison == Comparison::Equal) {
    return isAt ? KeySet::equalTo(position - skipped_, part, bound) : KeySet::nothing();
  }
  const bool wantsAbove =
      comparison == Comparison::Greater || comparison == Comparison::GreaterOrEqual;
  if (placement.relation == ValuePlacement::BelowAll) {
    return wantsAbove ? KeySet::isNotNull(position - skipped_, part) : KeySet::nothing();
  }
  return wantsAbove ? KeySet::above(position - skipped_, part, bound,
                                    isAt && comparison == Comparison::GreaterOrEqual)
                    : KeySet::below(position - skipped_, part, bound,
                                    !isAt || comparison == Comparison::LessOrEqual);
}

// Most conditions start with an equality for each leading column. The set is then built from the
// last column to the first, which needs no intersections.
KeySet KeySetBuilder::fillAll(std::span<const KeyCondition> conditions) {
  const auto testsLaterColumn = [&](const KeyCondition& condition) {
    return condition.parts.empty() && !condition.values.empty() && condition.kind != Kind::Fixed &&
           condition.position > skipped_;
  };
  if (conditions.size() == 1) return fill(conditions.front());
  if (conditions.empty() || conditions.front().kind != Kind::Compare ||
      conditions.front().comparison != Comparison::Equal ||
      conditions.front().position != skipped_ ||
      !std::ranges::all_of(conditions.subspan(1), testsLaterColumn)) {
    std::vector<KeySet> sets;
    sets.reserve(conditions.size());
    for (const KeyCondition& each : conditions) sets.push_back(fill(each));
    return KeySet::intersectionOf(sets);
  }
  ++skipped_;
  KeySet rest = fillAll(conditions.subspan(1));
  const KeyPart& part = layout_.key[--skipped_];
  const ExprPtr& expression = conditions.front().values[0];
  const Value& value = valueOf(expression);
  if (value.isNull()) return KeySet::nothing();
  const ValuePlacement placement = place(value, expression->type, part.type);
  if (placement.relation != ValuePlacement::At) return KeySet::nothing();
  return KeySet::followedBy(part, placement.nearest.isNull() ? value : placement.nearest,
                            std::move(rest));
}

KeySet KeySetBuilder::fill(const KeyCondition& condition) {
  const std::size_t position = condition.position;
  const KeyPart& part = layout_.key[position];
  std::vector<KeySet> sets;

  switch (condition.kind) {
    case Kind::All: return fillAll(condition.parts);
    case Kind::Any:
      for (const KeyCondition& each : condition.parts) sets.push_back(fill(each));
      return KeySet::unionOf(sets);
    case Kind::Compare: return compare(position, condition.comparison, condition.values[0]);
    case Kind::InRuntimeFilter: return inRuntimeFilter(position, *condition.values[0]);
    case Kind::InArray: return inArray(position, condition.values[0]);
    case Kind::IsNull: return KeySet::isNull(position - skipped_, part);
    case Kind::IsNotNull: return KeySet::isNotNull(position - skipped_, part);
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
  if (condition.kind == Kind::Prefix) return KeySet::startingWith(position - skipped_, part, text);
  const LikePattern pattern(text);
  return pattern.isLiteral() ? KeySet::equalTo(position - skipped_, part, Value(pattern.prefix()))
                             : KeySet::startingWith(position - skipped_, part, pattern.prefix());
}

}  // namespace bennu
