#include "storage/integrity/constraint_check.h"

#include <set>

#include "base/common/error.h"
#include "base/schema/error_details.h"
#include "storage/constraints/reference_values.h"
#include "storage/constraints/row_constraints.h"
#include "storage/index/row_finder.h"
#include "storage/scan/view_cursor.h"
#include "storage/table/ttl_check.h"

namespace bennu {

void checkRowConstraints(const Table& table, const ViewMaker& viewOf,
                         const Cancellation& cancellation, ReportViolation report) {
  RowConstraints constraints(table);
  const StoreView view = viewOf(table, table.layout);
  TtlCheck ttlCheck(table, view.store->clock().now());
  forEachRow(view, cancellation, [&](std::string_view key, std::string_view value) {
    try {
      if (!ttlCheck.hasExpired(key, value)) constraints.checkRow(key, value);
    } catch (const SQLException& error) {
      if (!hasCode(error, ErrorCode::ConstraintViolated)) throw;
      report(error);
    }
    return true;
  });
}

void checkForeignKey(const Table& child, const ForeignKey& key, const Table& parent,
                     const ViewMaker& viewOf, const Cancellation& cancellation,
                     ReportViolation report) {
  const auto reportReference = [&](const std::string& message) {
    report(makeError(ErrorCode::ConstraintViolated, message, {},
                     aboutConstraint(states::foreignKeyViolation, child.name, key.name)));
  };
  constexpr std::size_t valuesAtOnce = 16'384;
  RowFinder parents(parent, key.parentColumns, viewOf, cancellation);
  std::set<std::string> wanted;
  const auto findParents = [&] {
    for (const std::string& missing :
         parents.findMissing(std::vector(wanted.begin(), wanted.end())))
      reportReference(describeMissingParent(child, key, parent, missing));
    wanted.clear();
  };
  const StoreView view = viewOf(child, child.layout);
  TtlCheck ttlCheck(child, view.store->clock().now());
  forEachRow(view, cancellation, [&](std::string_view rowKey, std::string_view value) {
    if (ttlCheck.hasExpired(rowKey, value)) return true;
    ReferenceValues values = referenceValuesOf(child, key.columns, rowKey, value);
    if (breaksMatchFull(child, key, values))
      reportReference(describePartlyNull(child, key, values.bytes));
    if (values.nulls == 0) wanted.insert(std::move(values.bytes));
    if (wanted.size() == valuesAtOnce) findParents();
    return true;
  });
  findParents();
}

}  // namespace bennu
