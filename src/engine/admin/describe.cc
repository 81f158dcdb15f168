#include "engine/admin/describe.h"

#include <fmt/ranges.h>

#include "base/schema/postgres_names.h"
#include "base/types/postgres_types.h"
#include "engine/statement/compiled_statement.h"
#include "sql/parser/parser.h"

namespace bennu {
namespace {

BoundQuery bindText(BindContext& binding, const std::string& sql) {
  const ast::Statement statement = parseStatement(sql, binding.dialect);
  return bindResultQuery(binding,
                         std::get<ast::Query>(std::get<ast::DataStatement>(statement.node)));
}

// Returns the expressions for the columns of a summary that follow the name and the type.
std::vector<std::string> statisticsOf(const DataType& type, std::size_t position) {
  const std::string column = fmt::format("c{}", position);
  const auto call = [&](bool applies, std::string_view function, std::string_view argument,
                        std::string_view result) {
    return fmt::format("CAST({} AS {})",
                       applies ? fmt::format("{}({})", function, argument) : "NULL", result);
  };
  const bool isOrdered = !type.isJson() && !type.isArray() && !type.isBinary() && !type.isNull();
  const std::string number = fmt::format("CAST({} AS FLOAT8)", column);
  return {"COUNT(*)",
          fmt::format("COUNT(*) - COUNT({})", column),
          call(type.id != TypeId::Json, "APPROX_COUNT_DISTINCT", column, "INT8"),
          call(isOrdered, "MIN", column, "VARCHAR"),
          call(isOrdered, "MAX", column, "VARCHAR"),
          call(type.isNumber(), "AVG", number, "FLOAT8"),
          call(type.isNumber(), "STDDEV_SAMP", number, "FLOAT8")};
}

// Computes the statistics of all the columns in one pass, and returns them one column after
// another.
std::vector<Value> summarize(const CommandContext& context, const std::string& query,
                             std::span<const ResultColumn> columns) {
  std::vector<std::string> names;
  std::vector<std::string> items;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    names.push_back(fmt::format("c{}", i));
    std::ranges::move(statisticsOf(columns[i].type, i), std::back_inserter(items));
  }
  ReadPoint point = context.transaction().readPoint(/*needsSnapshot=*/true);
  const CatalogVersionPtr version = point.version;
  BindContext binding = context.bindContext(version->catalog);
  CompiledStatement summary(
      context.session, *version, binding,
      bindText(binding, fmt::format("SELECT {} FROM ({}\n) q ({})", fmt::join(items, ", "), query,
                                    fmt::join(names, ", "))));
  summary.prepareRun(std::move(point), context.binds, context.cancellation);
  summary.runQuery();
  std::vector<Value> values;
  for (const Vector& column : summary.next()->columns) values.push_back(column.valueAt(0));
  return values;
}

}  // namespace

std::vector<ResultColumn> describeColumnsOf(const Session& session, const ast::Describe& describe) {
  std::vector<ResultColumn> columns;
  const auto add = [&](TypeId type, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
      const std::string label = session.isPostgres() ? postgres::swapCase(name) : std::string(name);
      columns.push_back({label, label, type});
    }
  };
  add(TypeId::Varchar, {"COLUMN_NAME", "COLUMN_TYPE"});
  if (!describe.summarizes) {
    add(TypeId::Boolean, {"NULLABLE"});
    return columns;
  }
  add(TypeId::BigInt, {"COUNT", "NULLS", "APPROX_UNIQUE"});
  add(TypeId::Varchar, {"MIN", "MAX"});
  add(TypeId::Double, {"AVG", "STD"});
  return columns;
}

StoredResult runDescribe(const CommandContext& context, const ast::Describe& describe) {
  const CatalogVersionPtr version = context.transaction().version();
  BindContext binding = context.bindContext(version->catalog);
  const std::vector<ResultColumn> columns = bindText(binding, describe.query).columns;
  const std::vector<Value> statistics =
      describe.summarizes ? summarize(context, describe.query, columns) : std::vector<Value>();

  StoredResult result(describeColumnsOf(context.session, describe));
  const std::size_t width = statistics.size() / columns.size();
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const DataType& type = columns[i].type;
    std::vector row{
        Value(columns[i].label),
        Value(context.session.isPostgres() ? postgres::formatType(type) : type.toSql())};
    if (!describe.summarizes) row.push_back(Value::boolean(columns[i].isNullable));
    std::ranges::copy(std::span(statistics).subspan(i * width, width), std::back_inserter(row));
    result.rows().append(row);
  }
  return result;
}

}  // namespace bennu
