#include "table/file_audit.h"

#include <algorithm>

#include "cold/file_column.h"
#include "table/file_walk.h"

namespace bennu {
namespace {

void readField(const Audit& audit, const ParquetFile& file, std::size_t field) {
  const std::vector<std::uint64_t>& groups = file.footer().groups();
  for (std::size_t group = 0; group < groups.size(); ++group) {
    audit.cancellation.check();
    const std::unique_ptr<files::ColumnReader> reader =
        file.footer().openColumn(file, group, field);
    for (std::uint64_t row = 0; row < groups[group]; row += batchRows)
      reader->read(std::min<std::size_t>(batchRows, groups[group] - row));
  }
}

void auditFile(const Audit& audit, const ParquetFile& file) {
  std::vector<std::size_t> fields;
  for (std::size_t field = 0; file.isOwn() && field < file.footer().fields().size(); ++field)
    fields.push_back(field);
  if (!file.isOwn()) {
    for (const ColumnId column : audit.table.layout.values)
      fields.push_back(*sourceOf(file, audit.table, column).field);
  }
  for (const std::size_t field : fields) file.guarded([&] { readField(audit, file, field); });
}

}  // namespace

bool auditFiles(const Audit& audit) {
  const Table& table = audit.table;
  Store& store = audit.edition.store(table.layout);
  bool isSound = true;
  for (const FileRecord& record :
       listFilesOf(table, {&table.layout, &store, &audit.snapshot}, audit.cancellation)) {
    try {
      auditFile(audit, *store.files().keeper().open(record));
    } catch (const SQLException& error) {
      if (!hasCode(error, ErrorCode::Corruption)) throw;
      audit.report(error.getReason(), "Put the file back from a copy, or drop its partition.");
      isSound = false;
    }
  }
  return isSound;
}

}  // namespace bennu
