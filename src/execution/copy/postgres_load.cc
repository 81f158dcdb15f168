// Loads data in one of PostgreSQL's formats. One thread at a time cuts off a batch of rows, and any
// thread can then convert their fields.
#include <algorithm>

#include "base/common/postgres_states.h"
#include "base/common/text.h"
#include "base/schema/postgres_names.h"
#include "base/types/cast.h"
#include "base/types/postgres_binary.h"
#include "base/types/postgres_types.h"
#include "base/types/row_buffer.h"
#include "execution/copy/load.h"
#include "execution/copy/postgres_rows.h"
#include "storage/constraints/row_constraints.h"

namespace bennu {
namespace {

class PostgresLoad final : public Load {
 public:
  PostgresLoad(std::vector<std::string> paths, const CopyStreams& streams, const LoadTarget& loaded,
               const CopyOptions& given, const Cancellation& cancellation)
      : target(loaded),
        options(given),
        paths_(std::move(paths)),
        streams_(streams),
        cancellation_(cancellation) {
    for (const std::set<std::string>& names : {options.forceNull, options.forceNotNull}) {
      for (const std::string& name : names) {
        if (name != "*" && std::ranges::count(target.columns, name, &Column::name) == 0)
          fail(ErrorCode::ColumnNotFound, "The COPY has no column {}.", quoteIfNeeded(name));
      }
    }
    openNextFile();
  }

  [[nodiscard]] const std::vector<Column>& columns() const override { return target.columns; }
  [[nodiscard]] std::unique_ptr<Source> makeSource() override;

  // Replaces `rows` with at most one batch of the file `name`. Returns false at the end of the
  // data.
  bool next(PostgresRows& rows, std::string& name) {
    constexpr std::size_t enoughBytes = std::size_t{1} << 20;
    rows.bytes.clear();
    rows.fields.clear();
    rows.lines.clear();
    while (rows.lines.size() < batchRows && rows.bytes.size() < enoughBytes) {
      if (reader_->read(rows)) {
        requireWidth(rows.fields.size() - (rows.lines.size() - 1) * columns().size());
      } else if (rows.lines.empty() && opened_ < paths_.size()) {
        openNextFile();
      } else {
        break;
      }
    }
    name = input_->name();
    return !rows.lines.empty();
  }

  const LoadTarget& target;
  const CopyOptions& options;

 private:
  void requireWidth(std::size_t found) const {
    if (found != columns().size())
      reader_->refuse(fmt::format("it has {} field{}, and {} are expected", found,
                                  found == 1 ? "" : "s", columns().size()));
  }

  void openNextFile() {
    const std::string name = paths_.empty() ? "the input" : paths_[opened_++];
    reader_.emplace(input_.emplace(name, paths_.empty() ? streams_.read : TextInput::readerOf(name),
                                   options, cancellation_),
                    options);
    PostgresRows header;
    if (!options.hasHeader.value() || !reader_->read(header) || !options.matchesHeader) return;
    requireWidth(header.fields.size());
    for (std::size_t i = 0; i < columns().size(); ++i) {
      const std::string expected = postgres::swapCase(columns()[i].name);
      if (header.textOf(header.fields[i]) != expected)
        reader_->refuse(fmt::format("field {} of the header is not {}", i + 1, expected));
    }
  }

  std::vector<std::string> paths_;
  std::size_t opened_ = 0;
  const CopyStreams& streams_;
  const Cancellation& cancellation_;
  std::optional<TextInput> input_;
  std::optional<PostgresRowReader> reader_;
};

// Converts the fields of one column into its values.
class PostgresColumnReader {
 public:
  PostgresColumnReader(const PostgresLoad& load, std::size_t index)
      : load_(load),
        index_(index),
        column_(load.columns()[index]),
        isBinary_(load.options.format == CopyOptions::Format::PostgresBinary),
        cast_{isBinary_ ? postgres::typeWithOid(postgres::oidOf(column_.type)).value()
                        : DataType(TypeId::Varchar, Domain::Unknown),
              column_.type, CastMode::Assignment, quoteIfNeeded(column_.name),
              load.options.postgresStyle},
        forcesNull_(isAmong(load.options.forceNull)),
        forcesNotNull_(isAmong(load.options.forceNotNull)),
        fields_(cast_.from.physical()),
        values_(column_.type.physical()) {}

  [[nodiscard]] const std::string& name() const { return cast_.column; }

  Vector read(const PostgresRows& rows, std::size_t first, std::size_t count) {
    fields_.reset(count);
    for (std::size_t row = 0; row < count; ++row) {
      const PostgresRows::Field& field =
          rows.fields[(first + row) * load_.columns().size() + index_];
      const std::string_view bytes = rows.textOf(field);
      if (field.isQuoted ? forcesNull_ && bytes == load_.options.nullText
                         : field.isNull && !forcesNotNull_) {
        fields_.setNull(row);
      } else if (isBinary_) {
        fields_.setValue(row,
                         postgres::parseField(bytes, cast_.from, /*isBinary=*/true, *cast_.style));
      } else {
        postgres::requireText(bytes);
        fields_.data<std::string_view>()[row] = bytes;
      }
    }
    const bool isConverted = !isIdentity(cast_);
    if (isConverted) applyCast(cast_, fields_.view(), count, values_);
    const Vector values = isConverted ? values_.view() : fields_.view();
    RowConstraints(load_.target.table).checkLoadedValues(column_, values, count);
    return values;
  }

 private:
  [[nodiscard]] bool isAmong(const std::set<std::string>& names) const {
    return names.contains("*") || names.contains(column_.name);
  }

  const PostgresLoad& load_;
  std::size_t index_;
  const Column& column_;
  bool isBinary_;
  Cast cast_;
  bool forcesNull_;
  bool forcesNotNull_;
  VectorBuffer fields_;
  VectorBuffer values_;
};

class PostgresBatchReader final : public Source::Reader {
 public:
  explicit PostgresBatchReader(PostgresLoad& load) : load_(load) {
    for (std::size_t i = 0; i < load.columns().size(); ++i) columns_.emplace_back(load, i);
  }

  bool takeMorsel() override { return hasRows_ = load_.next(rows_, file_); }

  const Batch* read() override {
    if (!std::exchange(hasRows_, false)) return nullptr;
    batch_.size = rows_.lines.size();
    batch_.columns.clear();
    try {
      for (PostgresColumnReader& column : columns_)
        batch_.columns.push_back(column.read(rows_, 0, batch_.size));
    } catch (const SQLException&) {
      for (std::size_t row = 0; row < batch_.size; ++row) requireGoodRow(row);
      throw;
    }
    return &batch_;
  }

 private:
  void requireGoodRow(std::size_t row) {
    for (PostgresColumnReader& column : columns_) {
      try {
        column.read(rows_, row, 1);
      } catch (const SQLException& error) {
        throw withReason(error, fmt::format("{}, line {}, column {}: {}", file_, rows_.lines[row],
                                            column.name(), error.getReason()));
      }
    }
  }

  PostgresLoad& load_;
  std::vector<PostgresColumnReader> columns_;
  PostgresRows rows_;
  std::string file_;
  bool hasRows_ = false;
  Batch batch_;
};

std::unique_ptr<Source> PostgresLoad::makeSource() {
  return std::make_unique<LoadSource<PostgresBatchReader, PostgresLoad>>(*this);
}

}  // namespace

std::unique_ptr<Load> openPostgresLoad(std::vector<std::string> paths, const CopyStreams& streams,
                                       const LoadTarget& target, const CopyOptions& options,
                                       const Cancellation& cancellation) {
  return std::make_unique<PostgresLoad>(std::move(paths), streams, target, options, cancellation);
}

}  // namespace bennu
