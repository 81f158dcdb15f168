#include "execution/copy/load.h"

#include "base/common/error.h"

namespace bennu {

Cast castForLoad(const DataType& from, const Column& column) {
  const DataType& to = column.type;
  const bool parses = from.scalarType().isText() && !to.scalarType().isText() &&
                      !canCast(from, to, CastMode::Assignment);
  Cast cast{from, to, parses ? CastMode::Explicit : CastMode::Assignment,
            quoteIfNeeded(column.name)};
  if (!canCast(cast))
    fail(ErrorCode::TypeMismatch, "The column {} is {}, and cannot hold {}.", cast.column,
         to.toSql(), from.toSql());
  return cast;
}

}  // namespace bennu
