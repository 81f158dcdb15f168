#include "storage/parquet/column_source.h"

#include <algorithm>
#include <utility>
#include "base/common/text.h"
#include "base/types/array_value.h"
#include "base/types/cast.h"
#include "base/types/decimal_math.h"
#include "base/types/key_codec.h"
#include "storage/codec/row_key.h"
#include "storage/codec/row_value.h"
#include "storage/parquet/file_types.h"
#include "storage/parquet/parquet_values.h"

namespace bennu {
namespace {

// Returns the type as which a file's column is read. Binary can be read as text, because older
// writers do not annotate their strings.
DataType readAs(const DataType& inFile, const DataType& wanted) {
  if (inFile.isArray() && wanted.isArray())
    return DataType::arrayOf(readAs(inFile.elementType(), wanted.elementType()));
  const bool isText = inFile.isBinary() || inFile.id == TypeId::Json;
  if (isText && wanted.isText()) return TypeId::Varchar;
  // JSON is read as text, so that the cast to JSON validates it.
  return isText && wanted.id == TypeId::Json ? TypeId::Varchar : inFile;
}

std::optional<std::size_t> residualsOf(const ParquetFile& file, const files::Field& field) {
  if (field.id == files::Field::noId) return std::nullopt;
  return file.fieldNamed(archive_columns::residualOf(static_cast<ColumnId>(field.id)));
}

bool isSpelledOut(const ParquetFile& file, const files::Field& field) {
  return field.type.scalarType().isText() && residualsOf(file, field);
}

Cast castFor(const ParquetFile& file, const files::Field& field, const Column& column) {
  if (field.hasNullType && column.type.isArray()) return {column.type, column.type};
  const bool parses = isSpelledOut(file, field) && !column.type.scalarType().isText();
  return {readAs(typeOfField(file, field).value_or(field.type), column.type), column.type,
          parses ? CastMode::Explicit : CastMode::Assignment, column.name};
}

bool keepsOrder(const Cast& cast) {
  return (cast.from.isNumber() && cast.to.isNumber()) ||
         (cast.from.isTemporal() && cast.to.isTemporal()) ||
         (cast.from.id == TypeId::Boolean && cast.to.id == TypeId::Boolean) ||
         (cast.from.isText() && cast.to.id == TypeId::Varchar);
}

// Converts the bounds in a file's statistics to the column's type. Returns false if the cast fails
// or does not preserve order.
bool convertBounds(files::Statistics& statistics, const Cast& cast) {
  if (!keepsOrder(cast)) return false;
  if (cast.from.isText()) return true;
  try {
    statistics.least = applyCast(cast, statistics.least);
    statistics.greatest = applyCast(cast, statistics.greatest);
    return true;
  } catch (const SQLException&) {
    return false;
  }
}

std::string boundOf(const Value& value, const DataType& type) {
  std::string bound;
  appendKeyPart(bound, boundsPartOf(type), value);
  return bound;
}

}  // namespace

ColumnSource sourceInOwnFile(const ParquetFile& file, Column column) {
  const ColumnId id = column.id;
  ColumnSource source{std::move(column)};
  source.field =
      id == writeTimeColumn ? file.fieldNamed(archive_columns::writeTime) : file.fieldOf(id);
  if (source.field) {
    source.residuals = file.fieldNamed(archive_columns::residualOf(id));
    const files::Field& field = file.footer().fields()[*source.field];
    source.isSpelledOut = isSpelledOut(file, field);
    // The library reads these types as the nearest of Phoenix's.
    if (const DataType type = source.column.type.scalarType();
        type.isFromPostgres() && type.id != TypeId::LocalTimestamp)
      source.cast = castFor(file, field, source.column);
  } else if (!source.column.isKey()) {
    source.field = file.fieldNamed(archive_columns::otherFields);
    source.isAmongOtherFields = true;
  }
  return source;
}

ColumnSource sourceInForeignFile(const ParquetFile& file, Column column) {
  const std::vector<files::Field>& fields = file.footer().fields();
  auto field = std::ranges::find(fields, column.name, &files::Field::name);
  if (field == fields.end()) {
    field = std::ranges::find_if(fields, [&](const files::Field& each) {
      return text::isValidUtf8(each.name) && text::toUpper(each.name) == text::toUpper(column.name);
    });
  }
  const std::string name = quoteIfNeeded(column.name);
  if (field == fields.end()) file.failDamaged(fmt::format("it has no column {}", name));
  if (field->hasNullType && !field->type.isArray()) {
    column.defaultValue = Value();
    return {std::move(column)};
  }
  const Cast cast = castFor(file, *field, column);
  if (!canCast(cast.from, cast.to, cast.mode)) {
    file.failDamaged(fmt::format("its column {} is {}, and the table's is {}", name,
                                 field->type.toSql(), column.type.toSql()));
  }
  return {.column = std::move(column),
          .field = field - fields.begin(),
          .residuals = isSpelledOut(file, *field) ? std::nullopt : residualsOf(file, *field),
          .cast = cast};
}

std::optional<DataType> typeOfField(const ParquetFile& file, const files::Field& field) {
  if (field.hasNullType || isSpelledOut(file, field)) return std::nullopt;
  if (field.type.scalarType().id != TypeId::Decimal || !residualsOf(file, field)) return field.type;
  return field.type.isArray() ? DataType::arrayOf(TypeId::Decimal) : TypeId::Decimal;
}

ColumnSource sourceOf(const ParquetFile& file, const Table& table, ColumnId column) {
  const std::optional<std::size_t> position = table.layout.keyPosition(column);
  if (table.hasRowStore() || !position) {
    if (file.isOwn()) return sourceInOwnFile(file, table.column(column));
    ColumnSource source = sourceInForeignFile(file, table.column(column));
    source.mustBeExact =
        !table.as<ExternalTable>().hasDeclaredColumns && mayRound(source.cast.from, source.cast.to);
    return source;
  }
  ColumnSource source{table.column(column)};
  std::string_view key = std::string_view(file.record().first).substr(keyPrefixSize(table.layout));
  for (const KeyPart& part : std::span(table.layout.key).first(*position + 1))
    source.column.defaultValue = readKeyPart(key, part);
  return source;
}

std::optional<ZoneMap> zoneMapOf(const ParquetFile& file, std::size_t group,
                                 const ColumnSource& source) {
  const DataType& type = source.column.type;
  if (!source.field || source.isAmongOtherFields || source.isSpelledOut || source.mustBeExact ||
      type.isArray())
    return std::nullopt;
  files::Statistics statistics = file.footer().statistics(group, *source.field);
  const std::uint64_t rows = file.footer().groups()[group];
  const bool hasResiduals = hasAnyValue(file, group, source.residuals);
  // A value outside Parquet's range is stored as NULL, so the statistics do not cover it.
  if (hasResiduals && (type.physical() != Physical::Timestamp || statistics.nulls != 0))
    return std::nullopt;
  if (statistics.nulls == rows) return ZoneMap{.nulls = rows};
  if (statistics.least.isNull() || statistics.greatest.isNull() || rows < 2) return std::nullopt;
  const DataType& inFile = file.footer().fields()[*source.field].type;
  if (source.isConverted() && !convertBounds(statistics, source.cast)) return std::nullopt;
  if (hasResiduals) {
    const auto latest = statistics.greatest.as<Timestamp>();
    statistics.greatest.set(Timestamp(latest.seconds, latest.nanos + 999));
  }

  ZoneMap summary{.nulls = statistics.nulls.value_or(1)};
  summary.bounds.low = boundOf(statistics.least, type);
  trimBound(summary.bounds.low);
  // Parquet's statistics ignore NaN, which sorts above every number, so a floating-point column
  // gets no upper bound.
  if (!inFile.isFloating()) summary.bounds.high = successorOf(boundOf(statistics.greatest, type));
  return summary;
}

bool hasAnyValue(const ParquetFile& file, std::size_t group, std::optional<std::size_t> field) {
  return field && file.footer().statistics(group, *field).nulls != file.footer().groups()[group];
}

}  // namespace bennu
