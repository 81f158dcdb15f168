#include "storage/parquet/file_column.h"

#include <algorithm>
#include <utility>

#include "base/common/text.h"
#include "base/types/array_value.h"
#include "base/types/cast.h"
#include "base/types/decimal_math.h"
#include "base/types/key_codec.h"
#include "base/types/value_text.h"
#include "storage/codec/row_key.h"
#include "storage/codec/row_value.h"
#include "storage/parquet/parquet_values.h"

namespace bennu {

FileColumn::FileColumn(const ParquetFile& file, std::size_t group, const ColumnSource& source)
    : file_(file),
      group_(group),
      source_(source),
      exact_((file.isOwn() ? source.column.type : source.cast.from).physical()),
      output_(source.column.type.physical()) {
  if (source.field) {
    const files::Field& field = file.footer().fields()[*source.field];
    fieldType_ = field.hasNullType ? source.cast.from : field.type;
  }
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
  if (source_.isConverted() || source_.isAmongOtherFields || source_.isSpelledOut ||
      fieldType_.isArray() || (physical != Physical::Int64 && physical != Physical::Bytes))
    return;
  const files::Statistics statistics = file_.footer().statistics(group_, *source_.field);
  if (statistics.nulls == file_.footer().groups()[group_]) return become({});
  if (statistics.nulls == 0 && !statistics.least.isNull() &&
      statistics.least.isIdenticalTo(statistics.greatest))
    become(statistics.least);
}

Vector FileColumn::read(std::size_t first, std::size_t rows) {
  if (isConstant_) return output_.constantView();
  if (source_.isSpelledOut) {
    exact_.reset(rows);
    for (std::size_t row = 0; row < rows; ++row) exact_.setNull(row);
    return applyResiduals(source_.column.type, first);
  }
  const bool isFirstBlock = !values_.reader;
  const files::Block block = readBlock(values_, *source_.field, first, rows);
  if (!file_.isOwn() && (isFirstBlock || !block.codes)) requireText(block.values);
  const Vector values = fieldType_.isArray() ? joinLists(block, rows)
                                             : vectorOf(values_, block, fieldType_.physical());
  if (source_.isAmongOtherFields) return pickField(values, rows);
  if (!source_.isConverted()) return restoreExactValues(values, source_.column.type, first, rows);
  return convert(
      hasResiduals_ ? restoreExactValues(values, source_.cast.from, first, rows) : values, rows);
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
  if (!source_.cast.from.scalarType().isText()) return;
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
  const Cast& cast = source_.cast;
  const bool isSame = cast.from == cast.to && (cast.to.isNumber() || cast.to.isTemporal());
  if (isSame || isIdentity(cast)) return values;
  try {
    applyCast(cast, values, rows, output_);
  } catch (const SQLException& error) {
    file_.failDamaged(error.getReason());
  }
  if (source_.mustBeExact) requireExact(values, rows);
  return output_.view();
}

// Checks that the converted values in output_ convert back to `values`.
void FileColumn::requireExact(const Vector& values, std::size_t rows) const {
  const Cast& cast = source_.cast;
  VectorBuffer back(cast.from.physical());
  applyCast({cast.to, cast.from, CastMode::Explicit}, output_.view(), rows, back);
  withPhysical(values.physical, [&]<typename T>() {
    for (std::size_t row = 0; row < rows; ++row) {
      if (values.isNull(row) || isEqual<T>(values.at<T>(row), back.view().at<T>(row))) continue;
      file_.failDamaged(fmt::format(
          "its column {} has the value {}, which the table's {} would round. Create the table "
          "again, so that it takes the type {}",
          quoteIfNeeded(source_.column.name), describeValue(values.valueAt(row), cast.from),
          cast.to.toSql(), cast.from.toSql()));
    }
  });
}

// Restores the exact values from a file that Bennu wrote. It applies the residuals, or, if the file
// has none, strips the trailing zeros from a DECIMAL that has no declared scale.
Vector FileColumn::restoreExactValues(const Vector& values, const DataType& type, std::size_t first,
                                      std::size_t rows) {
  const bool dropsZeros = !source_.residuals && type.id == TypeId::Decimal && mayHaveResidual(type);
  if (!hasResiduals_ && !dropsZeros) return values;
  exact_.reset();
  exact_.append(values, rows);
  if (hasResiduals_) return applyResiduals(type, first);
  for (Decimal& number : std::span(exact_.data<Decimal>(), rows))
    number = decimal::withoutTrailingZeros(number);
  return exact_.view();
}

Vector FileColumn::applyResiduals(const DataType& type, std::size_t first) {
  const files::Block block = readBlock(residuals_, *source_.residuals, first, exact_.size());
  addResiduals(exact_, type, vectorOf(residuals_, block, Physical::Bytes));
  return exact_.view();
}

}  // namespace bennu
