#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/common/cancellation.h"
#include "base/schema/column.h"

namespace bennu {

class Load;

// A table that is outside the database, such as a file or a program's Arrow stream.
class RowSupplier {
 public:
  virtual ~RowSupplier() = default;

  // Starts to read at least the columns `wanted`, which are not empty. The supplier and
  // `cancellation` must outlive the result.
  [[nodiscard]] virtual std::unique_ptr<Load> open(std::vector<Column> wanted,
                                                   const Cancellation& cancellation) const = 0;

  std::string name;
  std::vector<Column> columns;  // Their ids count from 1.
  double estimatedRows = 1'000'000;
};

using RowSupplierPtr = std::shared_ptr<const RowSupplier>;

}  // namespace bennu
