#include "engine/commands/file_tables.h"

#include <algorithm>

#include "engine/commands/copy.h"
#include "execution/copy/glob.h"
#include "execution/suppliers/outside_table.h"
#include "storage/bucket/paths.h"

namespace bennu {
namespace {

// Returns text that changes when the file does.
std::string stampOf(const std::string& path) {
  const PathStatus status = inspectPath(path);
  if (!status.exists())
    fail(ErrorCode::Io, "Cannot read {}: it is missing, or out of reach.", path);
  if (!status.isFile())
    fail(ErrorCode::Io,
         "{} is not a plain file, and a query may read it twice. COPY can load a stream.", path);
  return fmt::format("{:?} {}", path, status.stamp);
}

}  // namespace

RowSupplierPtr FileTables::open(const ast::FileSource& source, const Cancellation& cancellation) {
  constexpr std::size_t maxEntries = 16;
  Outcome outcome;
  const CommandContext context{session_, {}, cancellation, outcome};
  context.requirePrivilege(source.position, "A path in FROM");
  context.requireNoTenant(source.position, "read files");
  (void)files::library();
  NamedFiles files{.name = absolutePathOf(source.path, "FROM"),
                   .dialect = session_.settings().dialect};
  files.paths = expandPath(files.name);
  files.options = copyOptionsOf(
      context, {.isLoad = true, .options = source.options, .position = source.position},
      files.paths.front());
  if (files.options.skipsBadRows || files.options.isForPostgres ||
      files.options.format == CopyOptions::Format::Text)
    fail(ErrorCode::NotSupported, "SKIP_BAD_ROWS and PostgreSQL's formats are only for COPY.");

  Engine& engine = session_.engine();
  if (files.options.format == CopyOptions::Format::Parquet)
    return openParquetTable(files, engine.catalogManager().files(), cancellation);

  std::string key = source.text;
  for (const std::string& path : files.paths) key += stampOf(path);
  if (files.options.format == CopyOptions::Format::Arrow) return openArrowTable(files);
  if (const auto known = std::ranges::find(entries_, key, &Entry::key); known != entries_.end())
    return known->table;
  const auto openTable =
      files.options.format == CopyOptions::Format::JsonLines ? openJsonTable : openCsvTable;
  entries_.push_front({std::move(key), openTable(std::move(files), engine.pool(), cancellation)});
  if (entries_.size() > maxEntries) entries_.pop_back();
  return entries_.front().table;
}

}  // namespace bennu
