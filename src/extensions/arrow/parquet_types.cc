#include "extensions/arrow/parquet_types.h"

#include <utility>

namespace bennu::files {
namespace {

using parquet::LogicalType;
using parquet::Repetition;
using parquet::schema::GroupNode;
using parquet::schema::Node;
using parquet::schema::PrimitiveNode;
using Meaning = Leaf::Meaning;
using Stored = parquet::Type;
using TimeUnit = LogicalType::TimeUnit;
using TypeMapping = std::pair<DataType, Meaning>;

constexpr int maxDigits = 38;

TypeMapping plain(TypeId type) { return {type, Meaning::Plain}; }

DataType decimalOf(int digits, int scale) {
  DataType type = TypeId::Decimal;
  type.length = digits;
  type.scale = static_cast<std::int8_t>(scale);
  return type;
}

// An unsigned integer type is read as the next wider signed type, or as DECIMAL if it has 64 bits.
TypeMapping mappingOf(const parquet::IntLogicalType& whole) {
  constexpr int digitsOf64Bits = 20;
  const int bits = whole.is_signed() ? whole.bit_width() : whole.bit_width() * 2;
  const Meaning meaning = whole.is_signed() ? Meaning::Plain : Meaning::Unsigned;
  switch (bits) {
    case 8: return {TypeId::TinyInt, meaning};
    case 16: return {TypeId::SmallInt, meaning};
    case 32: return {TypeId::Integer, meaning};
    case 64: return {TypeId::BigInt, meaning};
    default: return {decimalOf(digitsOf64Bits, 0), meaning};
  }
}

// A time of day is read as that time on 1 January 1970.
TypeMapping mappingOf(TimeUnit::unit unit, TypeId ifMillis) {
  if (unit == TimeUnit::MILLIS) return {ifMillis, Meaning::Millis};
  return {TypeId::Timestamp, unit == TimeUnit::MICROS ? Meaning::Micros : Meaning::Nanos};
}

TypeMapping mappingOf(Stored::type stored) {
  switch (stored) {
    case Stored::BOOLEAN: return plain(TypeId::Boolean);
    case Stored::INT32: return plain(TypeId::Integer);
    case Stored::INT64: return plain(TypeId::BigInt);
    case Stored::INT96: return plain(TypeId::Timestamp);
    case Stored::FLOAT: return plain(TypeId::Float);
    case Stored::DOUBLE: return plain(TypeId::Double);
    default: return plain(TypeId::Varbinary);
  }
}

TypeMapping mappingOf(const parquet::ColumnDescriptor& column) {
  using Kind = LogicalType::Type;
  const LogicalType& logical = *column.logical_type();
  switch (logical.type()) {
    case Kind::STRING:
    case Kind::ENUM: return plain(TypeId::Varchar);
    case Kind::JSON: return plain(TypeId::Json);
    case Kind::UUID: return {TypeId::Varchar, Meaning::Uuid};
    case Kind::FLOAT16: return {TypeId::Float, Meaning::Half};
    case Kind::INT: return mappingOf(dynamic_cast<const parquet::IntLogicalType&>(logical));
    case Kind::DATE: return {TypeId::Date, Meaning::Days};
    case Kind::TIME:
      return mappingOf(dynamic_cast<const parquet::TimeLogicalType&>(logical).time_unit(),
                       TypeId::Time);
    case Kind::TIMESTAMP:
      return mappingOf(dynamic_cast<const parquet::TimestampLogicalType&>(logical).time_unit(),
                       TypeId::Date);
    case Kind::DECIMAL:
      if (column.type_precision() > maxDigits) return {TypeId::Decimal, Meaning::WideDecimal};
      return {decimalOf(column.type_precision(), column.type_scale()), Meaning::Decimal};
    default:
      // The format tells a reader to use the physical type where it does not know the logical one.
      return mappingOf(column.physical_type());
  }
}

std::optional<TypeId> declaredTypeOf(const LogicalType& logical) {
  if (logical.is_date()) return TypeId::LocalDate;
  if (logical.is_time()) return TypeId::LocalTime;
  if (logical.is_UUID()) return TypeId::Uuid;
  const auto* timestamp = dynamic_cast<const parquet::TimestampLogicalType*>(&logical);
  if (timestamp && !timestamp->is_adjusted_to_utc()) return TypeId::LocalTimestamp;
  return std::nullopt;
}

const Node* onlyChildOf(const Node& node) {
  const auto* group = dynamic_cast<const GroupNode*>(&node);
  return group && group->field_count() == 1 ? group->field(0).get() : nullptr;
}

// Returns the leaf node of a field that is a single value, or a list of values in any of the three
// layouts that writers have used. Returns null for any other field.
const Node* leafOf(const Node& field) {
  if (field.is_primitive()) return &field;
  const Node* repeated =
      field.logical_type()->is_list() && !field.is_repeated() ? onlyChildOf(field) : nullptr;
  if (!repeated || !repeated->is_repeated()) return nullptr;
  if (repeated->is_primitive()) return repeated;
  // By Parquet's compatibility rules, these two names mean that the group itself is the element.
  if (repeated->name() == "array" || repeated->name() == field.name() + "_tuple") return nullptr;
  const Node* element = onlyChildOf(*repeated);
  return element && element->is_primitive() && !element->is_repeated() ? element : nullptr;
}

parquet::schema::NodePtr primitiveOf(const std::string& name, const DataType& type,
                                     Repetition::type repetition, int id) {
  const auto make = [&](std::shared_ptr<const LogicalType> logical, Stored::type stored,
                        int length = -1) {
    return PrimitiveNode::Make(name, repetition, std::move(logical), stored, length, id);
  };
  constexpr int digitsIn32Bits = 9;
  constexpr int digitsIn64Bits = 18;
  switch (type.id) {
    case TypeId::Boolean: return make(LogicalType::None(), Stored::BOOLEAN);
    case TypeId::TinyInt: return make(LogicalType::Int(8, true), Stored::INT32);
    case TypeId::SmallInt: return make(LogicalType::Int(16, true), Stored::INT32);
    case TypeId::Integer: return make(LogicalType::None(), Stored::INT32);
    case TypeId::BigInt: return make(LogicalType::None(), Stored::INT64);
    case TypeId::Float: return make(LogicalType::None(), Stored::FLOAT);
    case TypeId::Double: return make(LogicalType::None(), Stored::DOUBLE);
    case TypeId::Time:
    case TypeId::Date: return make(LogicalType::Timestamp(true, TimeUnit::MILLIS), Stored::INT64);
    case TypeId::Timestamp:
      return make(LogicalType::Timestamp(true, TimeUnit::MICROS), Stored::INT64);
    case TypeId::Char:
    case TypeId::Varchar: return make(LogicalType::String(), Stored::BYTE_ARRAY);
    case TypeId::Json:
    case TypeId::Jsonb: return make(LogicalType::JSON(), Stored::BYTE_ARRAY);
    case TypeId::LocalDate: return make(LogicalType::Date(), Stored::INT32);
    case TypeId::LocalTime: return make(LogicalType::Time(false, TimeUnit::MICROS), Stored::INT64);
    case TypeId::LocalTimestamp:
      return make(LogicalType::Timestamp(false, TimeUnit::MICROS), Stored::INT64);
    case TypeId::Uuid: return make(LogicalType::UUID(), Stored::FIXED_LEN_BYTE_ARRAY, 16);
    case TypeId::Decimal: break;
    default: return make(LogicalType::None(), Stored::BYTE_ARRAY);
  }
  const auto decimal = LogicalType::Decimal(type.length, type.scale);
  if (type.length > digitsIn64Bits)
    return make(decimal, Stored::FIXED_LEN_BYTE_ARRAY, sizeof(Decimal::Unscaled));
  return make(decimal, type.length > digitsIn32Bits ? Stored::INT64 : Stored::INT32);
}

}  // namespace

std::pair<Field, Leaf> describeField(const parquet::SchemaDescriptor& schema, int index) {
  const Node& node = *schema.group_node()->field(index);
  Field field{
      .name = node.name(), .type = TypeId::Json, .id = std::max(node.field_id(), Field::noId)};
  const Node* leafNode = leafOf(node);
  if (!leafNode) return {field, {}};
  Leaf leaf{.column = schema.ColumnIndex(*leafNode)};
  const parquet::ColumnDescriptor& column = *schema.Column(leaf.column);
  std::tie(leaf.type, leaf.meaning) = mappingOf(column);
  leaf.scale = column.type_scale();
  field.hasNullType = column.logical_type()->is_null();
  field.declaredType = declaredTypeOf(*column.logical_type());

  leaf.isList = column.max_repetition_level() > 0;
  leaf.listLevel = node.is_optional() ? 1 : 0;
  leaf.elementLevel = static_cast<std::int16_t>(leaf.listLevel + 1);
  if (leaf.isList && leaf.type.id == TypeId::Json) leaf.type = TypeId::Varchar;
  field.type = leaf.isList ? DataType::arrayOf(leaf.type) : leaf.type;
  field.isTimestamp = leaf.meaning == Meaning::Millis && leaf.type.id == TypeId::Date;
  return {field, leaf};
}

parquet::schema::NodePtr nodeOf(const Field& field) {
  const Repetition::type repetition =
      field.isNullable ? Repetition::OPTIONAL : Repetition::REQUIRED;
  if (!field.type.isArray()) return primitiveOf(field.name, field.type, repetition, field.id);
  const auto element =
      primitiveOf("element", field.type.elementType(), Repetition::OPTIONAL, Field::noId);
  return GroupNode::Make(field.name, Repetition::OPTIONAL,
                         {GroupNode::Make("list", Repetition::REPEATED, {element})},
                         LogicalType::List(), field.id);
}

}  // namespace bennu::files
