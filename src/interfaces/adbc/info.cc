// What the driver says about itself.
#include <arrow-adbc/adbc.h>
#include <arrow/type.h>
#include <arrow/util/config.h>
#include <bennu/database.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "interfaces/adbc/metadata.h"
#include "interfaces/adbc/streams.h"

namespace bennu::adbc {
namespace {

arrow::FieldVector infoColumns() {
  using arrow::field;
  const auto value = arrow::dense_union({
      field("string_value", arrow::utf8()),
      field("bool_value", arrow::boolean()),
      field("int64_value", arrow::int64()),
      field("int32_bitmask", arrow::int32()),
      field("string_list", arrow::list(arrow::utf8())),
      field("int32_to_int32_list_map", arrow::map(arrow::int32(), arrow::list(arrow::int32()))),
  });
  return {field("info_name", arrow::uint32(), /*nullable=*/false), field("info_value", value)};
}

// Returns the member of the union above that holds a value.
int memberFor(const nlohmann::json& value) {
  if (value.is_string()) return 0;
  return value.is_boolean() ? 1 : 2;
}

}  // namespace

void getInfo(std::optional<std::span<const std::uint32_t>> codes, ArrowArrayStream* out) {
  const std::vector<std::pair<std::uint32_t, nlohmann::json>> facts{
      {ADBC_INFO_VENDOR_NAME, "Bennu"},
      {ADBC_INFO_VENDOR_VERSION, version()},
      {ADBC_INFO_VENDOR_SQL, true},
      {ADBC_INFO_VENDOR_SUBSTRAIT, false},
      {ADBC_INFO_DRIVER_NAME, "ADBC Bennu Driver"},
      {ADBC_INFO_DRIVER_VERSION, version()},
      {ADBC_INFO_DRIVER_ARROW_VERSION, ARROW_VERSION_STRING},
      {ADBC_INFO_DRIVER_ADBC_VERSION, ADBC_VERSION_1_1_0},
  };
  nlohmann::json rows = nlohmann::json::array();
  for (const auto& [code, value] : facts) {
    if (codes && std::ranges::count(*codes, code) == 0) continue;
    rows.push_back(
        {{"info_name", code}, {"info_value", nlohmann::json::array({memberFor(value), value})}});
  }
  streamOfJson(infoColumns(), rows, out);
}

void getTableTypes(ArrowArrayStream* out) {
  nlohmann::json rows = nlohmann::json::array();
  for (const char* type : {"CDC", "INDEX", "SYSTEM TABLE", "TABLE", "VIEW"})
    rows.push_back({{"table_type", type}});
  streamOfJson({arrow::field("table_type", arrow::utf8(), /*nullable=*/false)}, rows, out);
}

}  // namespace bennu::adbc
