// The aggregates that collect their rows into one value, in the order of a sort key.
#include <algorithm>

#include "base/common/limits.h"
#include "base/functions/postgres/signatures.h"
#include "base/functions/row_accumulator.h"
#include "base/functions/state_accumulator.h"
#include "base/types/json_text.h"
#include "base/types/jsonb.h"

namespace bennu::postgres {
namespace {

struct CollectedRow {
  std::string key;
  std::vector<Value> values;
};

using CollectedRows = std::vector<CollectedRow>;
using Finisher = std::function<std::string(const CollectedRows& rows)>;

struct CollectedGroup {
  CollectedRows rows;
  std::size_t bytes = 0;
};

class Collector final : public RowAccumulator<Collector, CollectedGroup> {
 public:
  explicit Collector(Finisher finisher) : finisher_(std::move(finisher)) {}

  [[nodiscard]] std::size_t bytesHeld() const override {
    return RowAccumulator::bytesHeld() + rowBytes_;
  }

 private:
  friend RowAccumulator;

  void addRow(std::span<const Vector> arguments, std::size_t row, CollectedGroup& group) {
    if (arguments.back().isNull(row)) return;
    CollectedRow& collected = group.rows.emplace_back(std::string(arguments.back().at<Text>(row)));
    std::size_t bytes = sizeof(CollectedRow) + collected.key.size();
    for (const Vector& argument : arguments.first(arguments.size() - 1)) {
      collected.values.push_back(argument.valueAt(row));
      bytes += sizeof(Value) +
               (argument.physical == Physical::Bytes ? argument.at<Text>(row).size() : 0);
    }
    charge(group, bytes);
  }

  void mergeGroup(const CollectedGroup& from, CollectedGroup& into) {
    std::ranges::copy(from.rows, std::back_inserter(into.rows));
    charge(into, from.bytes);
  }

  void finishGroup(CollectedGroup& group, VectorBuffer& out, std::size_t row) const {
    CollectedRows& rows = group.rows;
    std::ranges::stable_sort(rows, {}, &CollectedRow::key);
    if (!rows.empty() && rows.front().key.starts_with(operators::distinctMark))
      rows.erase(std::ranges::unique(rows, {}, &CollectedRow::key).begin(), rows.end());
    const std::string result = finisher_(rows);
    limits::requireValueSize(result.size());
    out.setValue(row, rows.empty() ? Value() : Value(result));
  }

  void charge(CollectedGroup& group, std::size_t bytes) {
    group.bytes += bytes;
    rowBytes_ += bytes;
  }

  Finisher finisher_;
  std::size_t rowBytes_ = 0;
};

std::optional<AggregateImplementation> collectingInto(const DataType& result,
                                                      const Finisher& finisher) {
  return AggregateImplementation{result,
                                 [finisher] { return std::make_unique<Collector>(finisher); }};
}

std::optional<AggregateImplementation> implementArray(TypeList types) {
  if (types[0].isArray()) fail(ErrorCode::NotSupported, "An array of arrays is not supported.");
  const DataType array = DataType::arrayOf(types[0].isUntyped() ? TypeId::Varchar : types[0]);
  return collectingInto(array, [array](const CollectedRows& rows) {
    std::string bytes;
    for (const CollectedRow& row : rows) arrays::append(bytes, array, row.values[0]);
    return bytes;
  });
}

std::optional<AggregateImplementation> implementString(TypeList types) {
  const auto fits = [&](const DataType& type) {
    return type.isUntyped() || (types[0].isBinary() ? type.isBinary() : type.isText());
  };
  if (!fits(types[0]) || !fits(types[1])) return std::nullopt;
  return collectingInto(types[0].isBinary() ? TypeId::Varbinary : TypeId::Varchar,
                        [](const CollectedRows& rows) {
                          std::string text;
                          for (const CollectedRow& row : rows) {
                            if (&row != rows.data() && !row.values[1].isNull())
                              text += row.values[1].as<Text>();
                            limits::requireValueSize(text.append(row.values[0].as<Text>()).size());
                          }
                          return text;
                        });
}

// The rows have a value, or a name and a value.
std::string jsonOfRows(const CollectedRows& rows, bool isObject) {
  std::vector<Text> elements;
  json::Members members;
  for (const CollectedRow& row : rows) {
    elements.push_back(row.values.back().isNull() ? "null" : row.values.back().as<Text>());
    if (!isObject) continue;
    if (row.values[0].isNull()) failArgument("The name of a member cannot be NULL.");
    const Text name = row.values[0].as<Text>();
    members.emplace_back(name.starts_with('"') ? json::unquote(name) : std::string(name),
                         elements.back());
  }
  return isObject ? json::objectOf(members) : json::arrayOf(elements);
}

template <typename Operation>
class BitwiseState {
 public:
  using Input = int64_t;

  void add(int64_t value) { bits_ = bits_ ? Operation()(*bits_, value) : value; }
  void merge(const BitwiseState& other) {
    if (other.bits_) add(*other.bits_);
  }
  void finish(VectorBuffer& out, std::size_t row) const {
    out.setValue(row, bits_ ? Value(*bits_) : Value());
  }

 private:
  std::optional<int64_t> bits_;
};

template <typename Operation>
void addBitwise(FunctionRegistry& registry, const char* name, const char* summary) {
  registry.add(AggregateFunction{
      .name = name, .summary = summary, .ignoresDuplicates = true, .implement = [](TypeList types) {
        return types[0].isIntegral()
                   ? std::optional(implementWith<BitwiseState<Operation>>(types[0]))
                   : std::nullopt;
      }});
}

}  // namespace

void addCollectingAggregates(FunctionRegistry& registry) {
  const auto addCollecting = [&](AggregateFunction function) {
    function.keepsRows = function.takesOrder = true;
    registry.add(std::move(function));
  };
  addCollecting({.name = "ARRAY_AGG",
                 .summary = "An array of the values, NULLs too.",
                 .implement = implementArray});
  addCollecting({.name = "STRING_AGG",
                 .summary = "The texts, with the second argument between them.",
                 .argumentCount = 2,
                 .implement = implementString});
  for (const TypeId id : {TypeId::Json, TypeId::Jsonb}) {
    for (const bool isObject : {false, true}) {
      const auto finisher = [=](const CollectedRows& rows) {
        return id == TypeId::Jsonb ? json::canonical(jsonOfRows(rows, isObject))
                                   : jsonOfRows(rows, isObject);
      };
      addCollecting(
          {.name = fmt::format("{}_{}AGG", DataType(id).name(), isObject ? "OBJECT_" : ""),
           .summary = isObject ? "An object of the names and values."
                               : "An array of the values, NULLs too.",
           .argumentCount = isObject ? 2U : 1U,
           .argumentForm = ArgumentForm::Json,
           .implement = [=](TypeList) { return collectingInto(id, finisher); }});
    }
  }
  addBitwise<std::bit_and<>>(registry, "BIT_AND", "The bits that every value has.");
  addBitwise<std::bit_or<>>(registry, "BIT_OR", "The bits that any value has.");
}

}  // namespace bennu::postgres
