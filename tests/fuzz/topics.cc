// Fuzzes the decoding of a pipeline's messages. An input is a byte that selects JSON or Debezium's
// envelope, and the message. CSV is split by another library.
#include <array>

#include "engine/pipelines/message_decoder.h"
#include "execution/copy/field_reader.h"
#include "fuzzer.h"

namespace bennu::test {
namespace {

// The columns are named A, B and so on, and the first is the key.
std::vector<Column> columnsOfEachType() {
  using enum TypeId;
  std::vector<Column> columns;
  for (const DataType& type : std::to_array<DataType>(
           {BigInt, Varchar, Double, Decimal, Boolean, Date, Timestamp, LocalDate, LocalTime,
            Interval, Uuid, Varbinary, Json, Jsonb, DataType::arrayOf(Integer)})) {
    const auto id = static_cast<ColumnId>(columns.size());
    columns.push_back({.id = id,
                       .name = {static_cast<char>('A' + id)},
                       .family = id == 0 ? "" : "0",
                       .type = type});
  }
  return columns;
}

}  // namespace

void tryInput(std::string_view input) {
  if (input.empty()) return;
  const std::vector<Column> columns = columnsOfEachType();
  const CopyOptions options;
  const kafka::Message message{.value = input.substr(1)};
  WorkerPool pool(1);
  const std::unique_ptr<MessageDecoder> decoder =
      input.front() % 2 == 0 ? makeJsonDecoder(columns, /*hasDatePattern=*/false, pool)
                             : makeDebeziumDecoder(columns, pool);
  decoder->decode({&message, 1}, [&](const DecodedRow& row) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (row.fields[i]) (void)FieldReader(columns[i], options).read({&*row.fields[i], 1});
    }
  });
}

}  // namespace bennu::test
