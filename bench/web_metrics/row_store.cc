#include "web_metrics/row_store.h"

#include <algorithm>

namespace bench::web_metrics {

void RowStore::upsert(std::span<const Row> rows, std::size_t rowsPerCommit) {
  for (std::size_t first = 0; first < rows.size(); first += rowsPerCommit) {
    commit(rows.subspan(first, std::min(rowsPerCommit, rows.size() - first)));
  }
}

void RowStore::load(std::int64_t tableRows) {
  constexpr auto step = static_cast<std::int64_t>(rowsPerBatch);
  for (std::int64_t first = 0; first < tableRows; first += step) {
    commit(rowsInDateOrder(first, std::min(step, tableRows - first)));
  }
}

}  // namespace bench::web_metrics
