// Implements ResultSetMetaData and ParameterMetaData.
#include "interfaces/client/column_info.h"

#include <algorithm>
#include <utility>

#include "base/common/error.h"

namespace bennu {
namespace detail {
namespace {

ColumnInfo infoOf(const ResultColumn& column) {
  return {.label = column.label,
          .name = column.name,
          .typeName = std::string(column.type.name()),
          .type = column.type.jdbcNumber(),
          .precision = column.type.precision(),
          .scale = std::max<int>(column.type.scale, 0),
          .nullable = column.isNullable};
}

}  // namespace

ResultSetMetaData describeColumns(std::span<const ResultColumn> columns) {
  std::vector<ColumnInfo> infos;
  for (const ResultColumn& column : columns) infos.push_back(infoOf(column));
  return ResultSetMetaData(std::move(infos));
}

ParameterMetaData describeParameters(std::span<const DataType> types) {
  std::vector<ColumnInfo> infos;
  for (const DataType& type : types) infos.push_back(infoOf({.type = type}));
  return ParameterMetaData(std::move(infos));
}

}  // namespace detail

namespace {

const detail::ColumnInfo& at(const std::vector<detail::ColumnInfo>& infos, int index) {
  if (index < 1 || std::cmp_greater(index, infos.size())) {
    fail(ErrorCode::PositionOutOfRange, "{} is out of range: there are {}, counted from 1.", index,
         infos.size());
  }
  return infos[index - 1];
}

}  // namespace

ResultSetMetaData::ResultSetMetaData(std::vector<detail::ColumnInfo> columns)
    : columns_(std::move(columns)) {}

int ResultSetMetaData::getColumnCount() const noexcept { return static_cast<int>(columns_.size()); }
std::string ResultSetMetaData::getColumnLabel(int column) const {
  return at(columns_, column).label;
}
std::string ResultSetMetaData::getColumnName(int column) const { return at(columns_, column).name; }
int ResultSetMetaData::getColumnType(int column) const { return at(columns_, column).type; }
std::string ResultSetMetaData::getColumnTypeName(int column) const {
  return at(columns_, column).typeName;
}
int ResultSetMetaData::getPrecision(int column) const { return at(columns_, column).precision; }
int ResultSetMetaData::getScale(int column) const { return at(columns_, column).scale; }
bool ResultSetMetaData::isNullable(int column) const { return at(columns_, column).nullable; }

ParameterMetaData::ParameterMetaData(std::vector<detail::ColumnInfo> parameters)
    : parameters_(std::move(parameters)) {}

int ParameterMetaData::getParameterCount() const noexcept {
  return static_cast<int>(parameters_.size());
}
int ParameterMetaData::getParameterType(int index) const { return at(parameters_, index).type; }
std::string ParameterMetaData::getParameterTypeName(int index) const {
  return at(parameters_, index).typeName;
}
int ParameterMetaData::getPrecision(int index) const { return at(parameters_, index).precision; }
int ParameterMetaData::getScale(int index) const { return at(parameters_, index).scale; }

}  // namespace bennu
