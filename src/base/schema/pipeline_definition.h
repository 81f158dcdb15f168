#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/schema/column.h"
#include "base/schema/kafka_topic.h"
#include "base/schema/stored_expression.h"
#include "base/types/data_type.h"

namespace bennu {

using PipelineId = std::uint32_t;  // An id is never reused within a database.

// A pipeline belongs to a table, which it fills from its topic, or to a change stream, which it
// sends to its topic. The fields from `format` on apply only to the first kind.
struct PipelineDefinition {
  enum class Format : std::uint8_t { Json, Csv, Debezium };

  struct Field {
    std::string name;
    DataType type;
  };

  PipelineId id = 0;
  std::string name;
  bool isPaused = false;
  std::uint64_t skipsAllowed = 0;  // The number of times that SKIP MISSING has been given.
  KafkaTopic topic;

  Format format = Format::Json;
  char delimiter = ',';
  std::string datePattern;
  // The columns that are written. If there are none, those are whichever the table has at the time.
  std::vector<ColumnId> columns;
  // The fields that the query reads. With no query, a message has the columns that are written.
  std::vector<Field> fields;
  // The query that reshapes the messages, if there is one, with the schema of its unqualified
  // names.
  std::string query;
  std::string schema;
  TextOrigin origin;
};

}  // namespace bennu
