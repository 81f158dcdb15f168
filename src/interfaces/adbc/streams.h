// The small streams that the driver makes itself, with Arrow's library.
#pragma once

#include <arrow/type_fwd.h>
#include <bennu/arrow.h>

#include <nlohmann/json_fwd.hpp>

namespace bennu::adbc {

// Takes over a batch and its schema.
void streamOfBatch(ArrowArray* batch, ArrowSchema* schema, ArrowArrayStream* out);

// `rows` is an array of objects. A field that an object lacks is NULL.
void streamOfJson(const arrow::FieldVector& columns, const nlohmann::json& rows,
                  ArrowArrayStream* out);

// Makes a stream that has no columns and no rows.
void emptyStream(ArrowArrayStream* out);

}  // namespace bennu::adbc
