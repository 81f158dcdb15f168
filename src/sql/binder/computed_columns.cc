#include "sql/binder/computed_columns.h"

#include <algorithm>
#include <memory>
#include <set>

#include "base/common/text.h"
#include "base/functions/closure_function.h"
#include "base/functions/operator_names.h"
#include "storage/codec/change_record.h"
#include "storage/codec/dynamic_columns.h"

namespace bennu {
namespace {

ExprPtr callOf(const std::shared_ptr<const ScalarFunction>& function, const DataType& type,
               std::vector<ExprPtr> arguments) {
  return makeExpr(expr::Call{function.get(), function}, type, std::move(arguments));
}

ExprPtr textConstant(const std::string& text) { return makeConstant(Value(text), TypeId::Varchar); }

}  // namespace

ExprPtr readStored(const Column& column) { return readStored(column, column.id); }

ExprPtr readStored(const Column& column, ColumnId host) {
  return makeExpr(expr::Column{SlotId{host}, quoteIfNeeded(column.name)}, column.type);
}

std::vector<ColumnId> storedColumnsOf(std::span<const ExprPtr> expressions) {
  std::set<ColumnId> columns;
  for (const ExprPtr& expression : expressions) {
    forEachColumn(*expression, [&](const expr::Column& column) {
      columns.insert(static_cast<ColumnId>(column.slot));
    });
  }
  return {columns.begin(), columns.end()};
}

// The constant arguments exist only so that reads of different columns do not compare equal.
ExprPtr readDynamicColumn(const Column& column) {
  Column field = column;
  field.id = dynamic_columns::codeOf(column.type);
  const auto read = [field](std::span<const Vector> arguments, std::size_t count,
                            VectorBuffer& out) {
    dynamic_columns::read(arguments[0], count, field.dynamic->name, field, out);
  };
  return callOf(closureFunction({std::string(operators::extra)}, read), column.type,
                {makeExpr(expr::Column{SlotId{dynamicValuesColumn}, quoteIfNeeded(column.name)},
                          TypeId::Varbinary),
                 textConstant(column.dynamic->name), textConstant(column.type.toSql()),
                 makeConstant(column.defaultValue, column.type)});
}

ExprPtr packDynamicValues(std::vector<std::pair<const Column*, ExprPtr>> values) {
  std::ranges::sort(values, {}, [](const auto& each) { return each.first->dynamic->name; });
  std::vector<std::pair<std::string, std::uint32_t>> fields;
  std::vector<ExprPtr> arguments;
  for (const auto& [column, value] : values) {
    fields.emplace_back(column->dynamic->name, dynamic_columns::codeOf(column->type));
    arguments.push_back(value);
  }
  const auto pack = [fields](std::span<const Vector> columns, std::size_t count,
                             VectorBuffer& out) {
    out.reset(count);
    std::string entries;
    for (std::size_t row = 0; row < count; ++row) {
      entries.clear();
      for (std::size_t i = 0; i < fields.size(); ++i)
        dynamic_columns::append(entries, fields[i].first, fields[i].second, columns[i], row);
      out.setValue(row, Value(entries));
    }
  };
  return callOf(closureFunction({"~PACK"}, pack), TypeId::Varbinary, std::move(arguments));
}

ExprPtr readChange(const Catalog& catalog, const Table& stream, ChangeImages images) {
  const TablePtr source =
      catalog.findTable(catalog.findTable(stream.as<StreamDefinition>().source)->name);
  const auto toJson = [source, images](std::span<const Vector> records, std::size_t count,
                                       VectorBuffer& out) {
    out.reset(count);
    for (std::size_t row = 0; row < count; ++row) {
      const ChangeRecord record = ChangeRecord::decode(records[0].at<std::string_view>(row));
      out.setValue(row, Value(record.toJson(*source, images)));
    }
  };
  return callOf(closureFunction({"~JSON"}, toJson), TypeId::Varchar,
                {readStored(stream.column(StreamDefinition::recordColumn))});
}

ChangeImages changeImagesNamed(std::span<const ast::Name> names) {
  ChangeImages images{.change = names.empty()};
  for (const ast::Name& name : names) {
    if (name.text == "PRE") {
      images.pre = true;
    } else if (name.text == "CHANGE") {
      images.change = true;
    } else if (name.text == "POST") {
      images.post = true;
    } else {
      failAt(name.position, ErrorCode::NotSupported,
             "A change stream can include PRE, CHANGE and POST, but not {}.",
             text::excerpt(name.text));
    }
  }
  return images;
}

}  // namespace bennu
