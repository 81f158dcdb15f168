// The aggregates that keep their rows: those with WITHIN GROUP, and COLLECTDISTINCT.
#include <algorithm>
#include <cmath>

#include "base/common/error.h"
#include "base/functions/registry.h"
#include "base/functions/row_accumulator.h"
#include "base/types/array_value.h"
#include "base/types/cast.h"
#include "base/types/decimal_math.h"
#include "base/types/key_codec.h"
#include "base/types/representation.h"

namespace bennu {
namespace {

using Implementation = std::optional<AggregateImplementation>;

// A key does not keep the representation of a number, so that follows the carried value.
constexpr KeyPart representationPart{.type = TypeId::SmallInt};

// The rows of one group. Each entry is encoded as a key: the value to order by, followed by the
// carried value, if there is one.
struct Rows {
  std::vector<std::string> entries;
  Value parameter;
  bool isDescending = false;
};

// Describes which arguments an aggregate keeps, and how it computes its result from them.
struct OrderedAggregateSpec {
  std::vector<DataType> types;
  // `order`, `carried` and `parameter` are the argument indexes of the value to order by, the value
  // to return, and the constant parameter.
  std::size_t order = 0;
  std::optional<std::size_t> carried;
  std::optional<std::size_t> parameter;
  bool hasDirection = true;
  bool reverses = false;
  // Whether only the first n entries matter, where n is the parameter, or 1 if there is none.
  bool keepsFirstOnly = false;
  std::function<Value(const OrderedAggregateSpec& spec, const Rows& sorted)> finish;

  [[nodiscard]] KeyPart orderPart(const Rows& rows) const {
    return {.type = types[order], .isDescending = rows.isDescending != reverses};
  }
  [[nodiscard]] Value valueOf(const Rows& rows, std::size_t index) const {
    std::string_view entry = rows.entries[index];
    Value key = readKeyPart(entry, orderPart(rows));
    if (!carried) return key;
    const Value value = readKeyPart(entry, {.type = types[*carried]});
    return entry.empty()
               ? value
               : withRepresentation(value, types[*carried],
                                    readKeyPart(entry, representationPart).as<std::int64_t>());
  }
  [[nodiscard]] Decimal asDecimal(const Value& value, std::size_t argument) const {
    return applyCast({types[argument], TypeId::Decimal}, value).as<Decimal>();
  }
};

std::size_t countWanted(const Rows& rows) {
  const std::int64_t count = rows.parameter.isNull() ? 1 : rows.parameter.as<std::int64_t>();
  if (count < 1)
    fail(ErrorCode::ArgumentOutOfRange, "Values are counted from 1, so {} is too small.", count);
  return count;
}

class OrderedAccumulator final : public RowAccumulator<OrderedAccumulator, Rows> {
 public:
  explicit OrderedAccumulator(OrderedAggregateSpec spec) : spec_(std::move(spec)) {}

  [[nodiscard]] std::size_t bytesHeld() const override {
    return RowAccumulator::bytesHeld() + entryBytes_;
  }

 private:
  friend RowAccumulator;

  static std::size_t bytesOf(const std::string& entry) {
    return sizeof(std::string) + entry.capacity();
  }

  void addRow(std::span<const Vector> arguments, std::size_t row, Rows& rows) {
    if (std::ranges::any_of(arguments, [row](const Vector& each) { return each.isNull(row); }))
      return;
    if (rows.entries.empty()) {
      if (spec_.parameter) rows.parameter = arguments[*spec_.parameter].valueAt(row);
      rows.isDescending = spec_.hasDirection && arguments.back().at<std::int64_t>(row) != 0;
    }
    std::string entry;
    appendKeyPart(entry, spec_.orderPart(rows), arguments[spec_.order], row);
    if (const auto carried = spec_.carried) {
      appendKeyPart(entry, {.type = spec_.types[*carried]}, arguments[*carried], row);
      if (hasSeveralRepresentations(spec_.types[*carried]))
        appendKeyPart(entry, representationPart, Value(representationOf(arguments[*carried], row)));
    }
    keep(rows, std::move(entry));
  }

  void mergeGroup(const Rows& from, Rows& into) {
    if (into.entries.empty()) into = {{}, from.parameter, from.isDescending};
    for (const std::string& entry : from.entries) keep(into, entry);
  }

  void finishGroup(Rows& rows, VectorBuffer& out, std::size_t row) const {
    std::ranges::sort(rows.entries);
    out.setValue(row, rows.entries.empty() ? Value() : spec_.finish(spec_, rows));
  }

  void keep(Rows& rows, std::string entry) {
    std::vector<std::string>& entries = rows.entries;
    entryBytes_ += bytesOf(entries.emplace_back(std::move(entry)));
    if (!spec_.keepsFirstOnly || entries.size() / 4 < countWanted(rows)) return;

    for (const std::string& each : entries) entryBytes_ -= bytesOf(each);
    std::ranges::sort(entries);
    entries.resize(countWanted(rows));
    for (const std::string& each : entries) entryBytes_ += bytesOf(each);
  }

  OrderedAggregateSpec spec_;
  std::size_t entryBytes_ = 0;
};

Implementation implementBy(const DataType& result, const OrderedAggregateSpec& spec) {
  return AggregateImplementation{result,
                                 [spec] { return std::make_unique<OrderedAccumulator>(spec); }};
}

Decimal fractionOf(const OrderedAggregateSpec& spec, const Rows& rows) {
  const Decimal fraction = spec.asDecimal(rows.parameter, 0);
  if (fraction < Decimal(0) || fraction > Decimal(1)) {
    fail(ErrorCode::ArgumentOutOfRange, "A percentile is from 0 to 1, not {}.",
         fraction.toString());
  }
  return fraction;
}

Value discretePercentile(const OrderedAggregateSpec& spec, const Rows& rows) {
  const Decimal rank = decimal::multiply(fractionOf(spec, rows), Decimal(std::ssize(rows.entries)));
  const std::int64_t position =
      *decimal::toInt64(decimal::round(rank, 0, decimal::Rounding::Ceiling));
  return spec.valueOf(rows, std::max<std::int64_t>(position, 1) - 1);
}

double interpolated(double low, double high, double fraction) {
  // Next to an infinity, std::lerp() would return NaN.
  return std::isfinite(low) && std::isfinite(high) ? std::lerp(low, high, fraction) : low + high;
}

Value continuousPercentile(const OrderedAggregateSpec& spec, const Rows& rows) {
  const Decimal rank =
      decimal::multiply(fractionOf(spec, rows), Decimal(std::ssize(rows.entries) - 1));
  const Decimal whole = decimal::round(rank, 0, decimal::Rounding::Floor);
  const Decimal fraction = decimal::subtract(rank, whole);
  const std::size_t position = *decimal::toInt64(whole);
  const Value before = spec.valueOf(rows, position);
  const Value after = rank == whole ? before : spec.valueOf(rows, position + 1);
  if (spec.types[spec.order].isFloating())
    return Value(interpolated(before.as<double>(), after.as<double>(), fraction.toDouble()));

  const Decimal low = spec.asDecimal(before, spec.order);
  if (rank == whole) return Value(low);
  const Decimal gap = decimal::subtract(spec.asDecimal(after, spec.order), low);
  return Value(decimal::withoutTrailingZeros(decimal::add(low, decimal::multiply(gap, fraction))));
}

// Implements PERCENT_RANK: returns the fraction of rows at or below the parameter, or above it for
// a descending order.
Value percentRank(const OrderedAggregateSpec& spec, const Rows& rows) {
  std::string entry;
  appendKeyPart(entry, spec.orderPart(rows), rows.parameter);
  const auto end = rows.isDescending ? std::ranges::lower_bound(rows.entries, entry)
                                     : std::ranges::upper_bound(rows.entries, entry);
  return Value(
      decimal::divide(Decimal(end - rows.entries.begin()), Decimal(std::ssize(rows.entries))));
}

Value nthValue(const OrderedAggregateSpec& spec, const Rows& rows) {
  const std::size_t count = countWanted(rows);
  return count <= rows.entries.size() ? spec.valueOf(rows, count - 1) : Value();
}

Value firstValues(const OrderedAggregateSpec& spec, const Rows& rows) {
  const std::size_t count =
      std::min(spec.parameter ? countWanted(rows) : SIZE_MAX, rows.entries.size());
  std::string array;
  for (std::size_t i = 0; i < count; ++i)
    arrays::append(array, DataType::arrayOf(spec.types[0]), spec.valueOf(rows, i));
  return Value(array);
}

bool isNumeric(const DataType& type) { return type.isNumber() || type.isNull(); }

void addOrdered(FunctionRegistry& registry, AggregateFunction function) {
  function.isOrdered = function.keepsRows = true;
  registry.add(std::move(function));
}

void addRanks(FunctionRegistry& registry) {
  const auto specFor = [](TypeList types, auto finish) {
    return OrderedAggregateSpec{
        .types = {types.begin(), types.end()}, .order = 1, .parameter = 0, .finish = finish};
  };
  addOrdered(registry, {.name = "PERCENTILE_CONT",
                        .summary = "The value at a fraction of the way through, interpolated.",
                        .constantArgument = 0,
                        .implement = [=](TypeList types) -> Implementation {
                          if (!isNumeric(types[0]) || !isNumeric(types[1])) return std::nullopt;
                          return implementBy(
                              types[1].isFloating() ? TypeId::Double : TypeId::Decimal,
                              specFor(types, continuousPercentile));
                        }});
  addOrdered(registry, {.name = "PERCENTILE_DISC",
                        .summary = "The first value at which the share of rows reaches a fraction.",
                        .constantArgument = 0,
                        .implement = [=](TypeList types) -> Implementation {
                          if (!isNumeric(types[0])) return std::nullopt;
                          OrderedAggregateSpec spec = specFor(types, discretePercentile);
                          if (hasSeveralRepresentations(types[1])) spec.carried = spec.order;
                          return implementBy(types[1], spec);
                        }});
  addOrdered(registry, {.name = "PERCENT_RANK",
                        .summary = "The share of rows at or below a value; with DESC, above it.",
                        .comparesWithOrder = true,
                        .constantArgument = 0,
                        .implement = [=](TypeList types) {
                          return implementBy(TypeId::Decimal, specFor(types, percentRank));
                        }});
}

enum class Pick : std::uint8_t { First, Nth, Several };

void addPick(FunctionRegistry& registry, const char* name, const char* summary, Pick pick,
             bool reverses) {
  const std::optional<std::size_t> count =
      pick == Pick::First ? std::nullopt : std::optional<std::size_t>(1);
  const std::size_t argumentCount = count ? 2 : 1;
  const auto implement = [=](TypeList types) -> Implementation {
    const bool isList = pick == Pick::Several;
    if ((count && !types[1].isIntegral() && !types[1].isNull()) ||
        (isList && !types[0].canBeElement()))
      return std::nullopt;
    return implementBy(isList ? DataType::arrayOf(types[0]) : types[0],
                       {.types = {types.begin(), types.end()},
                        .order = argumentCount,
                        .carried = 0,
                        .parameter = count,
                        .reverses = reverses,
                        .keepsFirstOnly = true,
                        .finish = isList ? firstValues : nthValue});
  };
  addOrdered(registry, {.name = name,
                        .summary = summary,
                        .argumentCount = argumentCount,
                        .constantArgument = count,
                        .implement = implement});
}

}  // namespace

void addOrderedAggregates(FunctionRegistry& registry) {
  addRanks(registry);
  addPick(registry, "FIRST_VALUE", "The value in the first row.", Pick::First, false);
  addPick(registry, "LAST_VALUE", "The value in the last row.", Pick::First, true);
  addPick(registry, "NTH_VALUE", "The value in the nth row, from 1.", Pick::Nth, false);
  addPick(registry, "FIRST_VALUES", "An array of up to n values, from the first.", Pick::Several,
          false);
  addPick(registry, "LAST_VALUES", "An array of up to n values, from the last.", Pick::Several,
          true);

  registry.add(AggregateFunction{
      .name = "COLLECTDISTINCT",
      .summary = "An array of the distinct values.",
      .impliesDistinct = true,
      .keepsRows = true,
      .implement = [](TypeList types) -> Implementation {
        if (!types[0].canBeElement()) return std::nullopt;
        return implementBy(DataType::arrayOf(types[0]),
                           {.types = {types[0]}, .hasDirection = false, .finish = firstValues});
      }});
}

}  // namespace bennu
