#include "storage/parquet/file_column.h"

#include <algorithm>
#include <utility>

#include "base/common/text.h"
#include "base/types/array_value.h"
#include "base/types/cast.h"
#include "base/types/decimal_math.h"
#include "base/types/key_codec.h"
#include "storage/codec/row_key.h"
#include "storage/codec/row_value.h"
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

Cast castFor(const DataType& inFile, const Column& column) {
  return {readAs(inFile, column.type), column.type, CastMode::Assignment, column.name};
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

bool hasAnyValue(const ParquetFile& file, std::size_t group, std::optional<std::size_t> field) {
  return field && file.footer().statistics(group, *field).nulls != file.footer().groups()[group];
}

}  // namespace

ColumnSource sourceInOwnFile(const ParquetFile& file, Column column) {
  const ColumnId id = column.id;
  ColumnSource source{std::move(column)};
  source.field =
      id == writeTimeColumn ? file.fieldNamed(archive_columns::writeTime) : file.fieldOf(id);
  if (source.field) {
    source.residuals = file.fieldNamed(archive_columns::residualOf(id));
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
  if (field->type.isNull())
    file.failDamaged(fmt::format("its column {} has a type that Bennu lacks", name));
  const Cast cast = castFor(field->type, column);
  if (!canCast(cast.from, cast.to, cast.mode)) {
    file.failDamaged(fmt::format("its column {} is {}, and the table's is {}", name,
                                 field->type.toSql(), column.type.toSql()));
  }
  return {std::move(column), field - fields.begin()};
}

ColumnSource sourceOf(const ParquetFile& file, const Table& table, ColumnId column) {
  const std::optional<std::size_t> position = table.layout.keyPosition(column);
  if (table.hasRowStore() || !position)
    return (file.isOwn() ? sourceInOwnFile : sourceInForeignFile)(file, table.column(column));
  ColumnSource source{table.column(column)};
  std::string_view key = std::string_view(file.record().first).substr(keyPrefixSize(table.layout));
  for (const KeyPart& part : std::span(table.layout.key).first(*position + 1))
    source.column.defaultValue = readKeyPart(key, part);
  return source;
}

std::optional<ZoneMap> zoneMapOf(const ParquetFile& file, std::size_t group,
                                 const ColumnSource& source) {
  const DataType& type = source.column.type;
  if (!source.field || source.isAmongOtherFields || type.isArray()) return std::nullopt;
  files::Statistics statistics = file.footer().statistics(group, *source.field);
  const std::uint64_t rows = file.footer().groups()[group];
  const bool hasResiduals = hasAnyValue(file, group, source.residuals);
  // A value outside Parquet's range is stored as NULL, so the statistics do not cover it.
  if (hasResiduals && (type.id != TypeId::Timestamp || statistics.nulls != 0)) return std::nullopt;
  if (statistics.nulls == rows) return ZoneMap{.nulls = rows};
  if (statistics.least.isNull() || statistics.greatest.isNull() || rows < 2) return std::nullopt;
  const DataType& inFile = file.footer().fields()[*source.field].type;
  if (!file.isOwn() && !convertBounds(statistics, castFor(inFile, source.column)))
    return std::nullopt;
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

FileColumn::FileColumn(const ParquetFile& file, std::size_t group, const ColumnSource& source)
    : file_(file), group_(group), source_(source), output_(source.column.type.physical()) {
  if (source.field) fieldType_ = file.footer().fields()[*source.field].type;
  file.guarded([&] { detectConstant(); });
}

// A column that has the same value throughout the row group does not need to be read. That is usual
// for the column that defines a table's ranges.
void FileColumn::detectConstant() {
  const auto become = [&](const Value& value) {
    isConstant_ = true;
    output_.append(value);
  };
  if (!source_.field || (source_.isAmongOtherFields && !hasAnyValue(file_, group_, source_.field)))
    return become(source_.column.defaultValue);
  hasResiduals_ = hasAnyValue(file_, group_, source_.residuals);
  const Physical physical = fieldType_.physical();
  if (!file_.isOwn() || source_.isAmongOtherFields || fieldType_.isArray() ||
      (physical != Physical::Int64 && physical != Physical::Bytes))
    return;
  const files::Statistics statistics = file_.footer().statistics(group_, *source_.field);
  if (statistics.nulls == file_.footer().groups()[group_]) return become({});
  if (statistics.nulls == 0 && !statistics.least.isNull() &&
      statistics.least.isIdenticalTo(statistics.greatest))
    become(statistics.least);
}

Vector FileColumn::read(std::size_t first, std::size_t rows) {
  if (isConstant_) return output_.constantView();
  const bool isFirstBlock = !values_.reader;
  const files::Block block = readBlock(values_, *source_.field, first, rows);
  if (!file_.isOwn() && (isFirstBlock || !block.codes)) requireText(block.values);
  const Vector values = fieldType_.isArray() ? joinLists(block, rows)
                                             : vectorOf(values_, block, fieldType_.physical());
  if (source_.isAmongOtherFields) return pickField(values, rows);
  return file_.isOwn() ? restoreExactValues(values, first, rows) : convert(values, rows);
}

files::Block FileColumn::readBlock(Stream& stream, std::size_t field, std::size_t first,
                                   std::size_t rows) {
  return file_.guarded([&] {
    if (!stream.reader) stream.reader = file_.footer().openColumn(file_, group_, field);
    if (first > stream.position) stream.reader->skip(first - stream.position);
    stream.position = first + rows;
    return stream.reader->read(rows);
  });
}

Vector FileColumn::vectorOf(Stream& stream, const files::Block& block, Physical physical) {
  Vector vector{.values = block.values.data, .nulls = block.values.nulls, .physical = physical};
  if (!block.codes) return vector;
  if (stream.dictionaryId == 0) stream.dictionaryId = newDictionaryId();
  vector.indexes = block.codes;
  vector.dictionarySize = static_cast<RowIndex>(block.values.count);
  vector.dictionaryId = stream.dictionaryId;
  return vector;
}

void FileColumn::requireText(const files::Values& values) const {
  if (!readAs(fieldType_, source_.column.type).scalarType().isText()) return;
  const std::span texts(static_cast<const std::string_view*>(values.data), values.count);
  if (std::ranges::all_of(texts, text::isValidUtf8)) return;
  file_.failDamaged(
      fmt::format("its column {} has text that is not UTF-8", quoteIfNeeded(source_.column.name)));
}

// Encodes the elements of each Parquet list as one ARRAY value.
Vector FileColumn::joinLists(const files::Block& block, std::size_t rows) {
  const KeyPart part = arrays::partFor(fieldType_.elementType());
  const Vector elements{
      .values = block.values.data, .nulls = block.values.nulls, .physical = part.type.physical()};
  lists_.reset(rows);
  std::string array;
  std::size_t next = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    array.clear();
    for (; next < block.listEnds[row]; ++next)
      appendKeyPart(array, part, elements.valuesFrom(next), 0);
    block.listNulls[row] ? lists_.setNull(row) : lists_.set(row, std::string_view(array));
  }
  return lists_.view();
}

// Extracts the column from the stored fields that an archive keeps in its `otherFields` column.
Vector FileColumn::pickField(const Vector& fields, std::size_t rows) {
  std::vector<std::string_view> stored(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    if (!fields.isNull(row)) stored[row] = fields.at<std::string_view>(row);
  }
  readFields(stored, source_.column, output_);
  return output_.view();
}

Vector FileColumn::convert(const Vector& values, std::size_t rows) {
  const Cast cast = castFor(fieldType_, source_.column);
  const bool isSame = cast.from == cast.to && (cast.to.isNumber() || cast.to.isTemporal());
  if (isSame || isIdentity(cast)) return values;
  try {
    applyCast(cast, values, rows, output_);
  } catch (const SQLException& error) {
    file_.failDamaged(error.getReason());
  }
  return output_.view();
}

// Restores the exact values from a file that Bennu wrote. It applies the residuals, or, if the file
// has none, strips the trailing zeros from a DECIMAL that has no declared scale.
Vector FileColumn::restoreExactValues(const Vector& values, std::size_t first, std::size_t rows) {
  const DataType& type = source_.column.type;
  const bool dropsZeros = !source_.residuals && type.id == TypeId::Decimal && mayHaveResidual(type);
  if (!hasResiduals_ && !dropsZeros) return values;
  output_.reset();
  output_.append(values, rows);
  if (hasResiduals_) {
    addResiduals(output_, type,
                 vectorOf(residuals_, readBlock(residuals_, *source_.residuals, first, rows),
                          Physical::Bytes));
  } else {
    for (Decimal& number : std::span(output_.data<Decimal>(), rows))
      number = decimal::withoutTrailingZeros(number);
  }
  return output_.view();
}

}  // namespace bennu
