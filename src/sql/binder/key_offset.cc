#include "sql/binder/key_offset.h"

#include <algorithm>

namespace bennu {
namespace {

// Returns the key of `layout`, without a hidden tenant column or the columns reserved for views.
std::vector<KeyPart> visibleKeyOf(const Table& table, const RowLayout& layout) {
  std::vector<KeyPart> key = layout.key;
  std::erase_if(key, [&](const KeyPart& part) {
    const Column& column = table.column(part.column);
    return column.isHidden && column.isKey() && !table.isRowId(column);
  });
  return key;
}

std::vector<KeyPart> findKeyNamed(const TableScope& scope, const ast::KeyOffset& offset) {
  std::vector<ColumnId> named;
  for (const ast::Expression& column : offset.columns) {
    const auto* name = column.as<ast::ColumnName>();
    named.push_back(name ? scope.resolve(*name).id : 0);
  }
  if (named.size() == offset.values.size()) {
    for (const RowLayout* layout : scope.table().layouts()) {
      std::vector<KeyPart> key = visibleKeyOf(scope.table(), *layout);
      if (std::ranges::equal(key, named, {}, &KeyPart::column)) return key;
    }
  }
  failAt(
      offset.position, ErrorCode::OffsetNotKey,
      "OFFSET must name the whole key of {} or of one of its indexes, in order, with a value for "
      "each column.",
      scope.table().name.toSql());
}

}  // namespace

KeyOffset bindKeyOffset(BindContext& context, const TableScope& scope,
                        const ast::KeyOffset& offset) {
  KeyOffset bound{findKeyNamed(scope, offset), makeBoolean(false)};
  for (std::size_t i = bound.key.size(); i-- > 0;) {
    const KeyPart& part = bound.key[i];
    const Typing typing(context, offset.values[i].position);
    const ExprPtr column = scope.read(scope.table().column(part.column));
    const ExprPtr value = bindRowless(context, offset.values[i], ErrorCode::OffsetNotKey, "OFFSET");
    const Comparison later = part.isDescending ? Comparison::Less : Comparison::Greater;
    // NULL sorts first in a key, so every other value comes after it.
    const ExprPtr isAfter =
        makeOr({typing.compare(later, column, value),
                makeAnd({Typing::isNull(value), makeNot(Typing::isNull(column))})});
    bound.condition =
        makeOr({isAfter, makeAnd({typing.isNotDistinct(column, value), bound.condition})});
  }
  return bound;
}

}  // namespace bennu
