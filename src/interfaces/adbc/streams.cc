#include "interfaces/adbc/streams.h"

#include <arrow/array.h>
#include <arrow/c/bridge.h>
#include <arrow/json/from_string.h>
#include <arrow/record_batch.h>

#include <nlohmann/json.hpp>

#include "interfaces/adbc/status.h"

namespace bennu::adbc {
namespace {

void check(const arrow::Status& status) {
  if (!status.ok()) throw DriverError(ADBC_STATUS_INVALID_ARGUMENT, status.message());
}

template <typename T>
T valueOf(arrow::Result<T> result) {
  check(result.status());
  return result.MoveValueUnsafe();
}

void exportBatches(arrow::RecordBatchVector batches, std::shared_ptr<arrow::Schema> schema,
                   ArrowArrayStream* out) {
  check(arrow::ExportRecordBatchReader(
      valueOf(arrow::RecordBatchReader::Make(std::move(batches), std::move(schema))), out));
}

}  // namespace

void streamOfBatch(ArrowArray* batch, ArrowSchema* schema, ArrowArrayStream* out) {
  const auto imported = valueOf(arrow::ImportRecordBatch(batch, schema));
  exportBatches({imported}, imported->schema(), out);
}

void streamOfJson(const arrow::FieldVector& columns, const nlohmann::json& rows,
                  ArrowArrayStream* out) {
  const auto array =
      valueOf(arrow::json::ArrayFromJSONString(arrow::struct_(columns), rows.dump()));
  const auto batch = valueOf(arrow::RecordBatch::FromStructArray(array));
  exportBatches({batch}, batch->schema(), out);
}

void emptyStream(ArrowArrayStream* out) {
  exportBatches({}, arrow::schema(arrow::FieldVector()), out);
}

}  // namespace bennu::adbc
