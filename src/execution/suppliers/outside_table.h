// Files and streams as tables.
#pragma once

#include <string>
#include <vector>

#include <bennu/dialect.h>
#include "base/common/worker_pool.h"
#include "execution/copy/arrow_load.h"
#include "execution/copy/load.h"
#include "sql/logical/row_supplier.h"

namespace bennu {

// A supplier that reads its rows through a load.
class OutsideTable final : public RowSupplier {
 public:
  struct Field {
    std::string name;  // The name in the file or the stream.
    DataType type;
  };
  using Open = std::function<std::unique_ptr<Load>(const LoadTarget&, const Cancellation&)>;

  // The fields have distinct names. `open` must keep alive whatever its load refers to, apart from
  // its arguments.
  OutsideTable(std::string tableName, const std::vector<Field>& fields, Dialect dialect, Open open);

  [[nodiscard]] std::unique_ptr<Load> open(std::vector<Column> wanted,
                                           const Cancellation& cancellation) const override;

 private:
  std::vector<std::string> namesInFile_;
  Open open_;
};

// Files whose columns are to be found. All of them must have the same columns.
struct NamedFiles {
  std::string name;  // The path as it was written.
  std::vector<std::string> paths;
  CopyOptions options;
  Dialect dialect = Dialect::Phoenix;

  // Returns a guess from the sizes of the files.
  [[nodiscard]] double estimateRows(std::size_t columns) const;
  // Throws unless `path` has the columns of the first file, in any order.
  void requireSameColumns(const std::string& path, std::vector<std::string> names,
                          std::vector<std::string> ofFirst) const;
};

// Both functions read the whole of the files, to find types that hold every value.
[[nodiscard]] RowSupplierPtr openCsvTable(NamedFiles files, WorkerPool& pool,
                                          const Cancellation& cancellation);
[[nodiscard]] RowSupplierPtr openJsonTable(NamedFiles files, WorkerPool& pool,
                                           const Cancellation& cancellation);

// `registry` must outlive the table.
[[nodiscard]] RowSupplierPtr openParquetTable(const NamedFiles& files, FileRegistry& registry,
                                              const Cancellation& cancellation);
[[nodiscard]] RowSupplierPtr openArrowTable(const NamedFiles& files);

// The first scan reads `first`, and each later one what `again` opens.
[[nodiscard]] RowSupplierPtr openStreamTable(ArrowInput first, ArrowOpener again, Dialect dialect);

}  // namespace bennu
