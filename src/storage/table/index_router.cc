#include "storage/table/index_router.h"

#include <algorithm>

#include "base/expr/expr.h"
#include "base/types/key_codec.h"
#include "storage/codec/row_key.h"

namespace bennu {
namespace {

// Returns the encoded value that the index's condition requires of a key column, if there is one.
std::optional<std::string> requiredValueOf(const Index& index, const KeyPart& part) {
  const Physical physical = part.type.physical();
  if (!index.condition || (physical != Physical::Int64 && physical != Physical::Bytes))
    return std::nullopt;
  for (const ExprPtr& term : conjunctsOf(index.condition->bound)) {
    const auto* compare = term->as<expr::Compare>();
    if (!compare || compare->comparison != Comparison::Equal ||
        comparedSlot(*term->arguments[0]) != SlotId{part.column})
      continue;
    const auto* constant = term->arguments[1]->as<expr::Constant>();
    if (!constant || constant->value.isNull() || term->arguments[1]->type.physical() != physical)
      continue;
    std::string encoded;
    appendKeyPart(encoded, part, constant->value);
    return encoded;
  }
  return std::nullopt;
}

}  // namespace

IndexRouter::IndexRouter(TablePtr table) : table_(std::move(table)) {
  for (const Index& index : table_->indexes) {
    const std::optional<std::string> value = requiredValueOf(index, table_->layout.key.front());
    (value ? byFirstColumn_[*value] : ofAllRows_).push_back(&index);
  }
}

void IndexRouter::addIndexesOf(std::string_view key, std::string_view& previous,
                               Indexes& indexes) const {
  key.remove_prefix(keyPrefixSize(table_->layout));
  const std::string_view value = takeKeyPart(key, table_->layout.key.front());
  if (std::exchange(previous, value) == value) return;
  const auto found = byFirstColumn_.find(value);
  if (found == byFirstColumn_.end()) return;
  for (const Index* index : found->second) {
    auto* const position = std::ranges::lower_bound(indexes, index);
    if (position == indexes.end() || *position != index) indexes.insert(position, index);
  }
}

}  // namespace bennu
