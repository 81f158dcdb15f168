#include "engine/statement/plan_result.h"

#include <fmt/format.h>

#include "base/types/named_rows.h"

namespace bennu {
namespace {

constexpr int decimalsOfMillis = 3;

std::string_view nameOf(WriteVerb verb) {
  switch (verb) {
    case WriteVerb::Upsert: return "UPSERT INTO";
    case WriteVerb::Insert: return "INSERT INTO";
    case WriteVerb::Update: return "UPDATE";
    case WriteVerb::Delete: break;
  }
  return "DELETE FROM";
}

using cells::number;

}  // namespace

std::vector<ResultColumn> explainColumns(bool analyzes) {
  const auto column = [](const char* name, DataType type) {
    return ResultColumn{name, name, type};
  };
  if (analyzes) {
    return {column("PLAN", TypeId::Varchar), column("ACTUAL_ROWS", TypeId::BigInt),
            column("TIME_MS", DataType::decimal(18, decimalsOfMillis))};
  }
  return {column("PLAN", TypeId::Varchar), column("EST_BYTES_READ", TypeId::BigInt),
          column("EST_ROWS_READ", TypeId::BigInt), column("EST_INFO_TS", TypeId::BigInt)};
}

std::string describeWrite(const WriteTarget& target) {
  return fmt::format("{} {}", nameOf(target.verb), target.table->name.toString());
}

void addEstimatedPlan(RowBuffer& rows, const Explanation& explanation) {
  std::vector<Value> row(rows.columnCount());
  if (const std::optional<DataSize> estimate = explanation.estimate) {
    row = {Value(), number(estimate->bytes), number(estimate->rows),
           Value(explanation.estimatedAt)};
  }
  for (const Explanation::Line& line : explanation.lines) {
    row[0] = Value(line.text);
    rows.append(row);
  }
}

void addMeasuredPlan(RowBuffer& rows, const Explanation& explanation) {
  for (const auto& [text, profile] : explanation.lines) {
    std::vector<Value> row{Value(text), Value(), Value()};
    if (profile) {
      row[1] = number(profile->rows.load());
      row[2] = Value(Decimal(profile->nanos / 1000, decimalsOfMillis));
    }
    rows.append(row);
  }
}

}  // namespace bennu
