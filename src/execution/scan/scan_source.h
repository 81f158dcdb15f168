// Scans. Each kind of table has an implementation of Source, and the operators above a scan see
// only that interface. The plan and the context must outlive a source, and `counts` may be null.
#pragma once

#include <memory>
#include <span>

#include "execution/pipeline/pipeline.h"
#include "sql/physical/plan.h"

namespace bennu {

// Returns the source for the kind of table that `scan` reads.
[[nodiscard]] std::unique_ptr<Source> makeScanSource(const plan::Scan& scan,
                                                     std::span<const Slot> output,
                                                     ExecutionContext& context, ScanCounts* counts);

// The implementations. Each is in a file of its own.
[[nodiscard]] std::unique_ptr<Source> makeStoreSource(const plan::Scan& scan,
                                                      ExecutionContext& context,
                                                      ScanCounts* counts);
[[nodiscard]] std::unique_ptr<Source> makeParquetSource(const plan::Scan& scan,
                                                        ExecutionContext& context,
                                                        ScanCounts* counts);
[[nodiscard]] std::unique_ptr<Source> makeMappedViewSource(const plan::Scan& scan,
                                                           std::span<const Slot> output,
                                                           ExecutionContext& context);
[[nodiscard]] std::unique_ptr<Source> makeSystemTableSource(const plan::Scan& scan,
                                                            ExecutionContext& context);

[[nodiscard]] std::unique_ptr<Source> makePipelineErrorsSource(const plan::Scan& scan,
                                                               ExecutionContext& context);

// Translates a plan::Scan into the ScanShape that src/storage/scan works with.
[[nodiscard]] ScanShape scanShapeOf(const plan::Scan& plan, const RunValues& run,
                                    ScanCounts* counts);

}  // namespace bennu
