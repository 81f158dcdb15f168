#pragma once

#include <bennu/metadata.h>

#include <span>

#include "sql/logical/logical.h"

namespace bennu::detail {

[[nodiscard]] ResultSetMetaData describeColumns(std::span<const ResultColumn> columns);
[[nodiscard]] ParameterMetaData describeParameters(std::span<const DataType> types);

}  // namespace bennu::detail
