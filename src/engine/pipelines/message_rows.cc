#include "engine/pipelines/message_rows.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/common/text.h"
#include "execution/copy/field_reader.h"
#include "execution/copy/load.h"

namespace bennu {
namespace {

constexpr auto originColumns =
    std::to_array<std::pair<std::string_view, TypeId>>({{"KAFKA_PARTITION", TypeId::Integer},
                                                        {"KAFKA_OFFSET", TypeId::BigInt},
                                                        {"KAFKA_TIMESTAMP", TypeId::Date},
                                                        {"KAFKA_KEY", TypeId::Varchar},
                                                        {"KAFKA_VALUE", TypeId::Varchar}});

// `column` is a position in originColumns.
Value originOf(const kafka::Message& message, std::size_t column) {
  if (column == 0) return Value(std::int64_t{message.partition});
  if (column == 1) return Value(message.offset);
  if (column == 2) return message.time ? Value(*message.time) : Value();
  const std::optional<std::string_view> bytes = column == 3 ? message.key : message.value;
  if (bytes && !text::isValidUtf8(*bytes))
    fail(ErrorCode::IllegalData, "{} is not UTF-8.", originColumns.at(column).first);
  return bytes ? Value(*bytes) : Value();
}

}  // namespace

class MessageRows::Reading final : public Load {
 public:
  Reading(const MessageRows& supplier, std::vector<Column> wanted)
      : rows(supplier), columns_(std::move(wanted)) {}

  [[nodiscard]] const std::vector<Column>& columns() const override { return columns_; }
  [[nodiscard]] std::unique_ptr<Source> makeSource() override;

  const MessageRows& rows;
  std::size_t nextRow = 0;

 private:
  std::vector<Column> columns_;
};

// Each morsel is one batch.
class MessageRows::Converter final : public Source::Reader {
 public:
  explicit Converter(Reading& reading) : reading_(reading), rows_(reading.rows) {
    for (const Column& column : reading.columns()) {
      readers_.emplace_back(column, rows_.options_);
      origins_.emplace_back(column.type.physical());
    }
  }

  bool takeMorsel() override {
    first_ = reading_.nextRow;
    count_ = std::min(batchRows, rows_.size() - first_);
    reading_.nextRow += count_;
    return count_ > 0;
  }

  const Batch* read() override {
    if (count_ == 0) return nullptr;
    batch_.columns.clear();
    for (std::size_t i = 0; i < readers_.size(); ++i) batch_.columns.push_back(convert(i));
    batch_.size = std::exchange(count_, 0);
    return &batch_;
  }

 private:
  Vector convert(std::size_t index) {
    const Column& column = reading_.columns()[index];
    const std::size_t position = column.id - 1;
    if (position < rows_.fields_.size()) {
      try {
        return readers_[index].read(std::span(rows_.fields_[position]).subspan(first_, count_));
      } catch (const SQLException& error) {
        throw withReason(error,
                         fmt::format("{}: {}", quoteIfNeeded(column.name), error.getReason()));
      }
    }
    VectorBuffer& values = origins_[index];
    values.reset();
    for (std::size_t row = first_; row < first_ + count_; ++row)
      values.append(originOf(*rows_.messages_[row], position - rows_.fields_.size()));
    return values.view();
  }

  Reading& reading_;
  const MessageRows& rows_;
  std::vector<FieldReader> readers_;
  std::vector<VectorBuffer> origins_;
  std::size_t first_ = 0;
  std::size_t count_ = 0;
  Batch batch_;
};

std::unique_ptr<Source> MessageRows::Reading::makeSource() {
  return std::make_unique<LoadSource<Converter, Reading>>(*this);
}

MessageRows::MessageRows(std::span<const Column> fields, std::vector<std::size_t> positions,
                         bool hasOrigin, CopyOptions options)
    : positions_(std::move(positions)), options_(std::move(options)), fields_(positions_.size()) {
  name = "MESSAGES";
  estimatedRows = batchRows;
  const auto addColumn = [&](std::string_view columnName, const DataType& type) {
    columns.push_back({.id = static_cast<ColumnId>(columns.size() + 1),
                       .name = std::string(columnName),
                       .type = type});
  };
  for (const std::size_t position : positions_)
    addColumn(fields[position].name, fields[position].type);
  for (const auto& [columnName, type] :
       std::span(originColumns).first(hasOrigin ? originColumns.size() : 0))
    addColumn(columnName, type);
}

bool MessageRows::isOriginColumn(std::string_view name) {
  return std::ranges::any_of(originColumns,
                             [&](const auto& column) { return column.first == name; });
}

void MessageRows::clear() {
  for (std::vector<files::CsvField>& column : fields_) column.clear();
  messages_.clear();
}

void MessageRows::add(const DecodedRow& row) {
  for (std::size_t i = 0; i < positions_.size(); ++i)
    fields_[i].push_back(row.fields[positions_[i]].value_or(files::CsvField()));
  messages_.push_back(row.message);
}

std::unique_ptr<Load> MessageRows::open(std::vector<Column> wanted,
                                        const Cancellation& /*cancellation*/) const {
  return std::make_unique<Reading>(*this, std::move(wanted));
}

}  // namespace bennu
