#include "engine/statement/plan_result.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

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

std::vector<ResultColumn> postgresPlanColumns(bool isJson) {
  return {{"QUERY PLAN", "QUERY PLAN", isJson ? TypeId::Json : TypeId::Varchar}};
}

// Tools read the estimate from the first line, in the form that PostgreSQL gives it. The cost is
// the number of kilobytes to read.
StoredResult asPostgresPlan(Result& plan, bool analyzes, bool isJson) {
  std::vector<std::string> lines;
  std::int64_t bytes = 0;
  std::int64_t rows = 0;
  while (const Batch* batch = plan.next()) {
    for (std::size_t row = 0; row < batch->size; ++row) {
      const std::span<const Vector> columns = batch->columns;
      std::string& line = lines.emplace_back(columns[0].at<std::string_view>(row));
      if (columns[1].isNull(row)) continue;
      if (analyzes)
        line += fmt::format("  (actual time={} rows={})", columns[2].at<Decimal>(row).toString(),
                            columns[1].at<std::int64_t>(row));
      bytes = analyzes ? 0 : columns[1].at<std::int64_t>(row);
      rows = columns[analyzes ? 1 : 2].at<std::int64_t>(row);
    }
  }
  plan.close();
  const std::int64_t width = bytes / std::max<std::int64_t>(rows, 1);
  StoredResult result(postgresPlanColumns(isJson));
  if (isJson) {
    const nlohmann::ordered_json top{{"Node Type", "Bennu"},
                                     {"Total Cost", bytes >> 10},
                                     {analyzes ? "Actual Rows" : "Plan Rows", rows},
                                     {"Plan Width", width},
                                     {"Steps", lines}};
    lines = {
        nlohmann::ordered_json::array({nlohmann::ordered_json::object({{"Plan", top}})}).dump()};
  } else if (!analyzes && !lines.empty()) {
    lines.front() += fmt::format("  (cost=0.00..{}.00 rows={} width={})", bytes >> 10, rows, width);
  }
  for (const std::string& line : lines) result.rows().append(std::array{Value(line)});
  return result;
}

}  // namespace bennu
