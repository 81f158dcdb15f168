#include "storage/dml/reassigned_rows.h"

#include "base/common/bytes.h"

namespace bennu {
namespace {

std::string reassignmentOf(const ForeignKey& key, std::string_view rowKey,
                           std::string_view values) {
  std::string entry;
  appendBigEndian(entry, key.id, sizeof key.id);
  appendSized(entry, rowKey);
  return entry.append(values);
}

}  // namespace

void ReassignedRows::add(const ForeignKey& key, std::string_view rowKey, std::string_view values) {
  if (!rows_) rows_.emplace(space_);
  rows_->put(reassignmentOf(key, rowKey, values), "");
}

bool ReassignedRows::contains(const ForeignKey& key, std::string_view rowKey,
                              std::string_view values) {
  std::string scratch;
  return rows_ && rows_->view().find(reassignmentOf(key, rowKey, values), scratch).has_value();
}

}  // namespace bennu
