#include "engine/commands/copy.h"

#include <algorithm>
#include <utility>

#include "base/types/postgres_types.h"
#include "engine/ddl/view_columns.h"
#include "engine/statement/compiled_statement.h"
#include "execution/copy/arrow_load.h"
#include "execution/copy/export.h"
#include "execution/copy/glob.h"
#include "execution/copy/load.h"
#include "sql/binder/name_resolution.h"
#include "sql/binder/query_binder.h"
#include "sql/binder/write_binder.h"
#include "storage/bucket/volume.h"

namespace bennu {
namespace {

namespace fs = std::filesystem;

LoadTarget targetOf(const CommandContext& context, const ast::Copy& copy) {
  const ReadPoint point = context.transaction().readPoint(/*needsSnapshot=*/false);
  BindContext binding = context.bindContext(point.version->catalog);
  LoadTarget target{.table = tableToLoad(binding, *copy.table), .areListed = !copy.columns.empty()};
  // A wait for DDL restarts the statement, which is possible only before the input has been read.
  context.transaction().lockForWriting(*point.version->catalog.findTable(target.table.id), point);
  for (const ast::ColumnName& name : copy.columns) {
    const Column column = resolveColumn(target.table, name);
    if (std::ranges::count(target.columns, column.id, &Column::id) > 0)
      failAt(name.name.position, ErrorCode::DuplicateColumn, "Column {} is named twice.",
             quoteIfNeeded(column.name));
    target.columns.push_back(column);
  }
  if (target.areListed) return target;
  for (const Column* column : target.table.visibleColumns()) target.columns.push_back(*column);
  return target;
}

std::int64_t writeRows(const CommandContext& context, const ast::TableName& table, Load& load) {
  Session& session = context.session;
  while (true) {
    ReadPoint point = session.transaction().readPoint(/*needsSnapshot=*/true);
    const CatalogVersionPtr version = point.version;
    BindContext binding = context.bindContext(version->catalog);
    CompiledStatement statement(session, *version, binding,
                                bindLoad(binding, table, load.columns()), /*isProfiled=*/false,
                                [&] { return load.makeSource(); });
    if (const Table* lacking = statement.tableLackingDynamicColumns()) {
      enableDynamicColumns(session, lacking->id);
      continue;
    }
    statement.prepareRun(std::move(point), context.binds, context.cancellation);
    return statement.runWrite(statement.point()).count;
  }
}

std::unique_ptr<Load> openLoad(const CommandContext& context, const std::vector<std::string>& paths,
                               const CopyStreams& streams, const LoadTarget& target,
                               const CopyOptions& options) {
  const Cancellation& cancellation = context.cancellation;
  if (streams.openRows) return streams.openRows(target, cancellation);
  switch (options.format) {
    case CopyOptions::Format::Parquet:
      return openParquetLoad(paths, context.session.engine().catalogManager().files(), target,
                             cancellation);
    case CopyOptions::Format::Arrow: return openArrowLoad(openersOf(paths), target, cancellation);
    case CopyOptions::Format::JsonLines:
      return openJsonLoad(paths, streams, target, options, cancellation);
    default: break;
  }
  return options.postgresStyle ? openPostgresLoad(paths, streams, target, options, cancellation)
                               : openCsvLoad(paths, streams, target, options, cancellation);
}

void runLoad(const CommandContext& context, const ast::Copy& copy, const std::string& path,
             const CopyStreams& streams) {
  Session& session = context.session;
  session.requireWritable();
  if (path.empty() && !streams.read && !streams.openRows)
    failAt(copy.position, ErrorCode::NotSupported,
           "COPY FROM STDIN needs a source of bytes: see Statement::setCopyInput.");
  const std::vector<std::string> paths =
      path.empty() ? std::vector<std::string>() : expandPath(path);
  // A glob may have no extension, so the format comes from the name of a file.
  const CopyOptions options = copyOptionsOf(context, copy, paths.empty() ? path : paths.front());
  const auto isStream = [](const std::string& each) { return fs::is_other(each); };
  bool hasRead = false;
  const auto load = [&] {
    const LoadTarget target = targetOf(context, copy);
    if (std::exchange(hasRead, true) && (paths.empty() || std::ranges::any_of(paths, isStream)))
      fail(ErrorCode::Conflict,
           "The load conflicted with another transaction, and a stream cannot be read twice. It is "
           "rolled back.");
    if (paths.empty() && streams.start)
      streams.start(/*isLoad=*/true, options.format == CopyOptions::Format::PostgresBinary,
                    target.columns.size());
    const std::unique_ptr<Load> rows = openLoad(context, paths, streams, target, options);
    context.outcome.count = writeRows(context, *copy.table, *rows);
    context.outcome.warnings = rows->warnings();
  };
  const std::int64_t staleRows = session.block().write(
      context.cancellation, /*isAlone=*/true, [&] { session.transaction().runStatement(load); });
  context.outcome.count -= staleRows;
}

void requireOutsideDatabase(const Storage& storage, const std::string& path, Position at) {
  const std::vector<std::string_view> ownInDirectory{"FORMAT", "data", "files", "scratch"};
  const std::vector<std::string_view> ownInBucket{"FORMAT", "journal", "checkpoints", "blobs",
                                                  "readers"};
  const StorageOptions& options = storage.options();
  std::error_code ignored;
  fs::path within;
  if (options.directory && !isObjectUrl(path))
    within = fs::weakly_canonical(path, ignored).lexically_relative(*options.directory);
  if (options.volume) within = fs::path(path).lexically_relative(options.volume->options().url);
  if (within.empty()) return;
  for (const std::string_view own : options.volume ? ownInBucket : ownInDirectory) {
    if (*within.begin() == own)
      failAt(at, ErrorCode::Io, "Cannot write {}: it is among the database's own files.", path);
  }
}

std::unique_ptr<Export> openExport(std::span<const ResultColumn> columns,
                                   const CopyOptions& options, MemoryBudget& budget,
                                   ExportTarget& target) {
  switch (options.format) {
    case CopyOptions::Format::Parquet: return openParquetExport(columns, options, budget, target);
    case CopyOptions::Format::Arrow: return openArrowExport(columns, options, target);
    case CopyOptions::Format::JsonLines: return openJsonExport(columns, target);
    default:
      return (options.postgresStyle ? openPostgresExport : openCsvExport)(columns, options, target);
  }
}

void runExport(const CommandContext& context, const ast::Copy& copy, const std::string& path,
               const CopyStreams& streams) {
  Session& session = context.session;
  if (path.empty() && !streams.write)
    failAt(copy.position, ErrorCode::NotSupported,
           "COPY TO STDOUT needs a place for its bytes: see Statement::setCopyOutput.");
  if (!path.empty())
    requireOutsideDatabase(session.engine().catalogManager().source()->storage(), path,
                           copy.position);
  const CopyOptions options = copyOptionsOf(context, copy, path);
  ReadPoint point = session.transaction().readPoint(/*needsSnapshot=*/true);
  const CatalogVersionPtr version = point.version;
  BindContext binding = context.bindContext(version->catalog);
  CompiledStatement query(session, *version, binding, bindResultQuery(binding, *copy.query));

  ExportTarget target = path.empty() ? ExportTarget(streams) : ExportTarget(path);

  if (!options.encoding.empty())
    target.addFilter(files::library().transcode("UTF-8", options.encoding));
  if (!options.isColumnar() && options.compression == "GZ")
    target.addFilter(files::library().gzip());
  query.prepareRun(std::move(point), context.binds, context.cancellation);
  query.runQuery();
  if (path.empty() && streams.start)
    streams.start(/*isLoad=*/false,
                  options.isColumnar() || options.format == CopyOptions::Format::PostgresBinary,
                  query.columns().size());
  std::vector<ResultColumn> columns(query.columns().begin(), query.columns().end());
  for (ResultColumn& column : columns)
    column.type = postgres::sentTypeOf(column.type, session.settings().dialect);
  const std::unique_ptr<Export> rows =
      openExport(columns, options, session.engine().memory(), target);
  while (const Batch* batch = query.next()) {
    rows->add(*batch);
    context.outcome.count += static_cast<std::int64_t>(batch->size);
  }
  rows->finish();
  target.finish();
}

}  // namespace

void runCopy(const CommandContext& context, const ast::Copy& copy, const CopyStreams& streams) {
  if (!streams.openRows) (void)files::library();
  if (copy.path)
    context.requireNoTenant(copy.position, "read or write files. It can use STDIN and STDOUT");
  const std::string path = copy.path ? context.evaluatePath(*copy.path, "COPY") : "";
  (copy.isLoad ? runLoad : runExport)(context, copy, path, streams);
}

}  // namespace bennu
