#include "engine/commands/copy.h"

#include <algorithm>
#include <utility>

#include "base/types/postgres_types.h"
#include "engine/ddl/view_columns.h"
#include "engine/statement/compiled_statement.h"
#include "execution/copy/export.h"
#include "execution/copy/glob.h"
#include "execution/copy/load.h"
#include "sql/binder/name_resolution.h"
#include "sql/binder/query_binder.h"
#include "sql/binder/write_binder.h"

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

void runLoad(const CommandContext& context, const ast::Copy& copy, const std::string& path,
             const CopyStreams& streams) {
  Session& session = context.session;
  session.requireWritable();
  if (path.empty() && !streams.read)
    failAt(copy.position, ErrorCode::NotSupported,
           "COPY FROM STDIN needs a source of bytes: see Statement::setCopyInput.");
  const CopyOptions options = copyOptionsOf(context, copy, path);
  const std::vector<std::string> paths =
      path.empty() ? std::vector<std::string>() : expandPath(path);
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
    const std::unique_ptr<Load> rows =
        options.format == CopyOptions::Format::Parquet
            ? openParquetLoad(paths, session.engine().catalogManager().files(), target,
                              context.cancellation)
            : (options.postgresStyle ? openPostgresLoad : openCsvLoad)(
                  paths, streams, target, options, context.cancellation);
    context.outcome.count = writeRows(context, *copy.table, *rows);
    context.outcome.warnings = rows->warnings();
  };
  const std::int64_t staleRows = session.block().write(
      context.cancellation, /*isAlone=*/true, [&] { session.transaction().runStatement(load); });
  context.outcome.count -= staleRows;
}

void requireOutsideDatabase(const Storage& storage, const std::string& path, Position at) {
  const std::optional<fs::path>& directory = storage.options().directory;
  std::error_code ignored;
  const fs::path within =
      directory ? fs::weakly_canonical(path, ignored).lexically_relative(*directory) : "";
  if (within.empty()) return;
  for (const std::string_view own : {"FORMAT", "data", "files", "scratch"}) {
    if (*within.begin() == own)
      failAt(at, ErrorCode::Io, "Cannot write {}: it is among the database's own files.", path);
  }
}

void runExport(const CommandContext& context, const ast::Copy& copy, const std::string& path,
               const CopyStreams& streams) {
  Session& session = context.session;
  if (path.empty() && !streams.write)
    failAt(copy.position, ErrorCode::NotSupported,
           "COPY TO STDOUT needs a place for its bytes: see Statement::setCopyOutput.");
  if (!path.empty())
    requireOutsideDatabase(session.engine().catalogManager().storage(), path, copy.position);
  const CopyOptions options = copyOptionsOf(context, copy, path);
  ReadPoint point = session.transaction().readPoint(/*needsSnapshot=*/true);
  const CatalogVersionPtr version = point.version;
  BindContext binding = context.bindContext(version->catalog);
  CompiledStatement query(session, *version, binding, bindResultQuery(binding, *copy.query));

  ExportTarget target = path.empty() ? ExportTarget(streams) : ExportTarget(path);
  const bool isParquet = options.format == CopyOptions::Format::Parquet;
  if (!options.encoding.empty())
    target.addFilter(files::library().transcode("UTF-8", options.encoding));
  if (!isParquet && options.compression == "GZ") target.addFilter(files::library().gzip());
  query.prepareRun(std::move(point), context.binds, context.cancellation);
  query.runQuery();
  if (path.empty() && streams.start)
    streams.start(/*isLoad=*/false,
                  isParquet || options.format == CopyOptions::Format::PostgresBinary,
                  query.columns().size());
  std::vector<ResultColumn> asText(query.columns().begin(), query.columns().end());
  for (ResultColumn& column : asText)
    column.type = postgres::sentTypeOf(column.type, session.settings().dialect);
  const std::unique_ptr<Export> rows =
      isParquet
          ? openParquetExport(query.columns(), options, session.engine().memory(), target)
          : (options.postgresStyle ? openPostgresExport : openCsvExport)(asText, options, target);
  while (const Batch* batch = query.next()) {
    rows->add(*batch);
    context.outcome.count += static_cast<std::int64_t>(batch->size);
  }
  rows->finish();
  target.finish();
}

}  // namespace

void runCopy(const CommandContext& context, const ast::Copy& copy, const CopyStreams& streams) {
  (void)files::library();
  if (copy.path)
    context.requireNoTenant(copy.position, "read or write files. It can use STDIN and STDOUT");
  const std::string path = copy.path ? context.evaluatePath(*copy.path, "COPY") : "";
  (copy.isLoad ? runLoad : runExport)(context, copy, path, streams);
}

}  // namespace bennu
