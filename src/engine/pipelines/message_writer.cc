#include "engine/pipelines/message_writer.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/types/key_codec.h"
#include "sql/parser/parser.h"
#include "sql/parser/sql_names.h"

namespace bennu {
namespace {

std::vector<Column> columnsWrittenBy(const PipelineDefinition& pipeline, const Table& table) {
  std::vector<Column> columns;
  for (const ColumnId id : pipeline.columns) columns.push_back(table.column(id));
  if (!columns.empty()) return columns;
  for (const Column* column : table.visibleColumns()) columns.push_back(*column);
  return columns;
}

std::unique_ptr<MessageDecoder> decoderFor(const PipelineDefinition& pipeline,
                                           std::span<const Column> fields, WorkerPool& pool) {
  switch (pipeline.format) {
    case PipelineDefinition::Format::Csv: return makeCsvDecoder(fields, pipeline.delimiter);
    case PipelineDefinition::Format::Debezium: return makeDebeziumDecoder(fields, pool);
    case PipelineDefinition::Format::Json: break;
  }
  return makeJsonDecoder(fields, /*hasDatePattern=*/!pipeline.datePattern.empty(), pool);
}

ast::Query parseReshaping(const std::string& text, Dialect dialect) {
  ast::Statement statement = parseStatement(text, dialect);
  if (statement.parameterCount > 0 || statement.locksRows)
    fail(ErrorCode::NotSupported, "The query of a pipeline takes no parameter and no FOR UPDATE.");
  return std::get<ast::Query>(std::get<ast::DataStatement>(std::move(statement.node)));
}

// The parameters are the key and, if the table has a ROW_TS, the newest that may be deleted.
ast::DataStatement deletionFrom(const Table& table) {
  std::vector<std::string> terms;
  for (const KeyPart& part : table.layout.key)
    terms.push_back(formatName(table.column(part.column).name) + " = ?");
  if (table.rowTsColumn != 0)
    terms.push_back(
        fmt::format("({} > ?) IS NOT TRUE", formatName(table.column(table.rowTsColumn).name)));
  return std::get<ast::DataStatement>(
      parseStatement(
          fmt::format("DELETE FROM {} WHERE {}", sqlName(table.name), fmt::join(terms, " AND ")),
          Dialect::Phoenix)
          .node);
}

}  // namespace

MessageWriter::MessageWriter(Session& session, const Catalog& catalog, TablePtr table,
                             const PipelineDefinition& pipeline)
    : session_(session),
      table_(std::move(table)),
      columns_(columnsWrittenBy(pipeline, *table_)),
      options_{.datePattern = pipeline.datePattern, .isSafeForSpreadsheets = false},
      overridesIdentity_(pipeline.format == PipelineDefinition::Format::Debezium) {
  for (const auto& [name, type] : pipeline.fields)
    fields_.push_back({.name = name, .family = table_->options.defaultFamily, .type = type});
  if (pipeline.query.empty()) fields_ = columns_;
  decoder_ = decoderFor(pipeline, fields_, session.engine().pool());

  if (pipeline.query.empty()) return;
  std::vector<std::size_t> all(fields_.size());
  std::iota(all.begin(), all.end(), 0);
  reshaping_ = makeUpsert(all, pipeline.query);
  reshaping_->statement.check(catalog);
}

std::unique_ptr<MessageWriter::Upsert> MessageWriter::makeUpsert(
    const std::vector<std::size_t>& positions, const std::string& query) const {
  ast::Insert insert{.isUpsert = !table_->hasRowId(),
                     .table = astNameOf(*table_),
                     .query = parseReshaping(query.empty() ? "SELECT * FROM MESSAGES" : query,
                                             session_.settings().dialect)};
  if (overridesIdentity_) insert.overriding = ast::Insert::Overriding::System;
  const auto addColumn = [&](const Column& column) {
    insert.columns.push_back(
        {column.isKey() ? std::vector<std::string>() : std::vector{column.family}, {column.name}});
  };
  if (query.empty()) {
    for (const std::size_t position : positions) addColumn(columns_[position]);
  } else {
    std::ranges::for_each(columns_, addColumn);
  }
  auto rows =
      std::make_shared<MessageRows>(fields_, positions, /*hasOrigin=*/!query.empty(), options_);
  return std::make_unique<Upsert>(rows,
                                  RepeatedStatement(session_, table_, std::move(insert), rows));
}

void MessageWriter::write(std::span<const kafka::Message> messages,
                          const Cancellation& cancellation) {
  // A failed call may have left rows behind.
  for (const Upsert* upsert : std::exchange(waiting_, {})) upsert->rows->clear();
  waitingKeys_.clear();
  tracksKeys_ = false;
  decoder_->decode(messages, [&](const DecodedRow& row) {
    row.isDeletion ? deleteRow(row, cancellation) : add(row, cancellation);
  });
  flush(cancellation);
}

MessageWriter::Upsert& MessageWriter::upsertFor(const DecodedRow& row,
                                                const Cancellation& cancellation) {
  constexpr std::size_t maxUpserts = 256;
  if (reshaping_) return *reshaping_;
  positions_.clear();
  for (std::size_t i = 0; i < row.fields.size(); ++i) {
    if (row.fields[i]) positions_.push_back(i);
  }
  if (positions_.empty())
    fail(ErrorCode::IllegalData, "The message has none of the columns of {}.",
         table_->name.toSql());
  if (last_ && positions_ == lastPositions_) return *last_;

  last_ = nullptr;
  if (upserts_.size() >= maxUpserts && !upserts_.contains(positions_)) {
    flush(cancellation);
    upserts_.clear();
  }
  std::unique_ptr<Upsert>& upsert = upserts_[positions_];
  if (!upsert) upsert = makeUpsert(positions_, "");
  last_ = upsert.get();
  lastPositions_ = positions_;
  return *last_;
}

void MessageWriter::add(const DecodedRow& row, const Cancellation& cancellation) {
  Upsert& upsert = upsertFor(row, cancellation);
  if (!tracksKeys_ && !waiting_.empty() && waiting_.front() != &upsert) {
    flush(cancellation);
    tracksKeys_ = true;
  }
  if (tracksKeys_ && !claimKey(row, upsert)) {
    flush(cancellation);
    tracksKeys_ = claimKey(row, upsert);
  }
  if (upsert.rows->size() == 0) waiting_.push_back(&upsert);
  upsert.rows->add(row);
}

bool MessageWriter::claimKey(const DecodedRow& row, const Upsert& upsert) {
  if (table_->hasRowId()) return true;
  std::string key;
  for (const KeyPart& part : table_->layout.key) {
    // A default may take the place of a missing value, and then the key is not known.
    const Value value = valueOf(row, part.column);
    if (value.isNull()) return false;
    appendKeyPart(key, part, value);
  }
  return waitingKeys_.try_emplace(std::move(key), &upsert).first->second == &upsert;
}

void MessageWriter::flush(const Cancellation& cancellation) {
  for (Upsert* upsert : waiting_) {
    upsert->statement.write({}, cancellation);
    upsert->rows->clear();
  }
  waiting_.clear();
  waitingKeys_.clear();
}

Value MessageWriter::valueOf(const DecodedRow& row, ColumnId column) {
  const std::size_t position = std::ranges::find(fields_, column, &Column::id) - fields_.begin();
  if (position == fields_.size() || !row.fields[position]) return {};
  FieldReader& reader = readers_.try_emplace(column, fields_[position], options_).first->second;
  return reader.read({&*row.fields[position], 1}).valueAt(0);
}

void MessageWriter::deleteRow(const DecodedRow& row, const Cancellation& cancellation) {
  flush(cancellation);
  std::vector<TypedValue> binds;
  for (const KeyPart& part : table_->layout.key) {
    const Column& column = table_->column(part.column);
    binds.push_back({column.type, valueOf(row, column.id)});
    if (binds.back().value.isNull())
      fail(ErrorCode::ConstraintViolated, "The deleted row has no value for the key column {}.",
           quoteIfNeeded(column.name));
  }
  if (table_->rowTsColumn != 0) {
    // A source that logs only the keys of deleted rows sends zero for their other columns.
    const Value time = valueOf(row, table_->rowTsColumn);
    const bool isKnown = !time.isNull() && time.as<Timestamp>().seconds != 0;
    binds.push_back({TypeId::Timestamp, isKnown ? time : Value()});
  }
  if (!deletion_) deletion_.emplace(session_, table_, deletionFrom(*table_));
  deletion_->write(binds, cancellation);
}

}  // namespace bennu
