// CREATE CDC and DROP CDC.

#include "engine/ddl/streams.h"

#include <utility>

#include "engine/ddl/ddl.h"
#include "engine/ddl/table_properties.h"
#include "engine/ddl/views.h"
#include "sql/binder/computed_columns.h"
#include "sql/binder/name_resolution.h"

namespace bennu {
namespace {

void defineStreamColumns(Table& stream, const Table& source) {
  const std::string& family = stream.options.defaultFamily;
  const Column json{StreamDefinition::jsonColumn, "CDC JSON", family, TypeId::Varchar,
                    /*isNullable=*/false};
  const Column position{StreamDefinition::positionColumn, "CDC_POSITION", "", TypeId::BigInt,
                        /*isNullable=*/false};
  const Column record{.id = StreamDefinition::recordColumn,
                      .name = "RECORD",
                      .family = family,
                      .type = TypeId::Varbinary,
                      .isHidden = true};

  stream.columns.clear();
  stream.layout.values.clear();
  for (const KeyPart& part : source.layout.key) {
    const Column& key = source.column(part.column);
    if (key.name == json.name || key.name == position.name) {
      fail(ErrorCode::DuplicateColumn,
           "A change stream has its own column {}, so the key of {} cannot.",
           quoteIfNeeded(key.name), source.name.toSql());
    }
    const auto id = static_cast<ColumnId>(stream.columns.size() + 1);
    stream.columns.push_back({id, key.name, family, key.type, key.isNullable, key.isHidden});
    stream.layout.values.push_back(id);
  }
  stream.columns.insert(stream.columns.end(), {json, position, record});
  stream.layout.key = {{position.id, position.type}};
  stream.layout.values.push_back(record.id);
  stream.nextColumnId = record.id + 1;
  stream.options.isMultiTenant = source.options.isMultiTenant;
}

}  // namespace

void syncStreamColumns(SchemaChange& change, const Table& source) {
  if (source.streamId == 0) return;
  Table stream = *change.catalog().findTable(source.streamId);
  defineStreamColumns(stream, source);
  change.define(std::move(stream));
}

void dropStreamOf(SchemaChange& change, const Table& source, bool cascades, Position at) {
  if (source.streamId == 0) return;
  const Table stream = *change.catalog().findTable(source.streamId);
  dropViewsOn(change, stream, cascades, at);
  change.excludeWriters(source);

  change.remove(stream);
}

void execute(const CommandContext& context, const ast::CreateStream& create) {
  const Position at = create.name.position;
  context.requireNoTenant(at, "create a change stream");
  SchemaChange change = context.beginChange();
  Table source = *resolveUserTable(context.bindContext(change.catalog()), create.table);
  if (source.is<StreamDefinition>())
    failAt(at, ErrorCode::NotSupported, "{} is itself a change stream.", source.name.toSql());
  if (!source.is<BaseTable>())
    failAt(at, ErrorCode::NotSupported, "{} is stored as Parquet, and has no change stream.",
           source.name.toSql());
  if (source.temporary)
    failAt(at, ErrorCode::NotSupported, "A temporary table has no change stream.");
  if (source.tiers.dropAfter)
    failAt(at, ErrorCode::ChangeNotAllowed,
           "{} has DROP_AFTER, whose deletions a change stream would miss.", source.name.toSql());
  Table stream{
      .name = {source.name.schema, create.name.text},
      .kind = StreamDefinition{source.id, changeImagesNamed(create.images),
                               context.session.engine().catalogManager().droppedPosition().value()},
      .options = {
          .compression = source.options.compression, .isImmutable = true, .isColumnar = false}};
  if (!isNameFree(change.catalog(), stream.ownedName(), at, create.ifNotExists)) return;
  stream.details = context.detailsOfNew(change.catalog(), stream.name, at);
  if (source.streamId != 0) {
    failAt(at, ErrorCode::StreamExists, "{} already has the change stream {}.", source.name.toSql(),
           change.catalog().findTable(source.streamId)->name.toSql());
  }

  defineStreamColumns(stream, source);
  applyTableProperties(context, create.properties, PropertyMoment::Creation, stream);
  source.streamId = stream.id = change.newId();
  stream.layout.store = change.newStore(stream);
  finishProperties(context, change, nullptr, stream);
  change.define(std::move(stream));
  change.put(std::move(source));
  context.apply(change);
}

void execute(const CommandContext& context, const ast::DropStream& drop) {
  const Position at = drop.name.position;
  context.requireNoTenant(at, "drop a change stream");
  SchemaChange change = context.beginChange();
  const BindContext binding = context.bindContext(change.catalog());
  if (drop.ifExists && !change.catalog().findTable(binding.qualify(drop.table))) return;
  Table source = *resolveUserTable(binding, drop.table);
  const Table* stream =
      source.streamId != 0 ? change.catalog().findTable(source.streamId) : nullptr;
  if (!stream || stream->name.name != drop.name.text) {
    if (drop.ifExists) return;
    failAt(at, ErrorCode::TableNotFound, "{} has no change stream {}.", source.name.toSql(),
           quoteIfNeeded(drop.name.text));
  }
  if (const std::vector<TablePtr> views = change.catalog().viewsOn(stream->id); !views.empty())
    failAt(at, ErrorCode::ChangeNotAllowed, "The view {} reads this stream. Drop that first.",
           views.front()->name.toSql());
  dropStreamOf(change, source, /*cascades=*/false, at);
  source.streamId = 0;
  change.put(std::move(source));
  context.apply(change);
}

}  // namespace bennu
