#include "storage/integrity/file_check.h"

#include <algorithm>

#include "storage/parquet/file_column.h"
#include "storage/scan/file_walk.h"

namespace bennu {
namespace {

void readField(const ParquetFile& file, std::size_t field, const Cancellation& cancellation) {
  const std::vector<std::uint64_t>& groups = file.footer().groups();
  for (std::size_t group = 0; group < groups.size(); ++group) {
    cancellation.check();
    const std::unique_ptr<files::ColumnReader> reader =
        file.footer().openColumn(file, group, field);
    for (std::uint64_t row = 0; row < groups[group]; row += batchRows)
      reader->read(std::min<std::size_t>(batchRows, groups[group] - row));
  }
}

}  // namespace

void verifyFile(const Table& table, const ParquetFile& file, const Cancellation& cancellation) {
  std::vector<std::size_t> fields;
  for (std::size_t field = 0; file.isOwn() && field < file.footer().fields().size(); ++field)
    fields.push_back(field);
  if (!file.isOwn()) {
    for (const ColumnId column : table.layout.values) {
      if (const std::optional<std::size_t> field = sourceOf(file, table, column).field)
        fields.push_back(*field);
    }
  }
  for (const std::size_t field : fields)
    file.guarded([&] { readField(file, field, cancellation); });
}

bool checkFiles(const CheckContext& context) {
  const Table& table = context.table;
  Store& store = context.version.store(table.layout);
  bool isSound = true;
  for (const FileRecord& record :
       listFilesOf(table, {&table.layout, &store, &context.snapshot}, context.cancellation)) {
    try {
      verifyFile(table, *store.files().registry().open(record), context.cancellation);
    } catch (const SQLException& error) {
      if (!hasCode(error, ErrorCode::Corruption)) throw;
      context.report(error.getReason(), "Put the file back from a copy, or drop its partition.");
      isSound = false;
    }
  }
  return isSound;
}

}  // namespace bennu
