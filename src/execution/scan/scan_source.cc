#include "execution/scan/scan_source.h"

#include "base/common/overloaded.h"
#include "sql/physical/key_set_builder.h"

namespace bennu {
namespace {

std::vector<ValueFilter> valueFiltersOf(const plan::Scan& plan, const RunValues& run) {
  std::vector<ValueFilter> filters;
  for (const auto& [layout, access, isOnlyUse] : plan.valueConditions) {
    try {
      filters.emplace_back(layout.key.front().column, KeySetBuilder(access, layout, run).keys(),
                           isOnlyUse);
    } catch (const SQLException&) {  // NOLINT(bugprone-empty-catch)
      // The filter above the scan raises the same error if any row reaches the term.
    }
  }
  return filters;
}

}  // namespace

std::unique_ptr<Source> makeScanSource(const plan::Scan& scan, std::span<const Slot> output,
                                       ExecutionContext& context, ScanCounts* counts) {
  return std::visit(
      Overloaded{[&](BaseTable) { return makeStoreSource(scan, context, counts); },
                 [&](const StreamDefinition&) { return makeStoreSource(scan, context, counts); },
                 [&](ParquetTable) { return makeParquetSource(scan, context, counts); },
                 [&](ExternalTable) { return makeParquetSource(scan, context, counts); },
                 // The binder has replaced every other view with its query.
                 [&](const ViewDefinition&) { return makeMappedViewSource(scan, output, context); },
                 [&](SystemTable kind) {
                   return (kind == SystemTable::PipelineErrors
                               ? makePipelineErrorsSource
                               : makeSystemTableSource)(scan, context);
                 }},
      scan.table->kind);
}

ScanShape scanShapeOf(const plan::Scan& plan, const RunValues& run, ScanCounts* counts) {
  ScanShape shape{
      .table = plan.table.get(), .layout = &plan.layout(), .run = &run, .counts = counts};
  for (const ColumnSlot& column : plan.columns) shape.columns.push_back(column.column);
  if (!plan.access.enforced.empty()) shape.keyTest = makeAnd(plan.access.enforced);
  std::vector<SlotId> slots;
  for (const auto& [slot, column] : plan.enforcedColumns) {
    slots.push_back(slot);
    shape.keyTestColumns.push_back(column);
  }
  shape.keyTestSlots = SlotLayout(slots);
  shape.earlyFilters = plan.earlyFilters;
  slots.clear();
  for (const ColumnSlot& column : plan.columns) slots.push_back(column.slot);
  if (!plan.earlyFilters.empty()) shape.slots = SlotLayout(slots);
  shape.makeFilters = [&plan, &run] { return valueFiltersOf(plan, run); };
  return shape;
}

}  // namespace bennu
