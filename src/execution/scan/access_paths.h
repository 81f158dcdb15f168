// The operators that build access paths out of scans. The plan and the context must outlive each
// operator.
#pragma once

#include <memory>
#include <span>

#include "execution/pipeline/pipeline.h"
#include "sql/physical/plan.h"

namespace bennu {

[[nodiscard]] std::unique_ptr<Source> makeLookup(const plan::Lookup& lookup, PipelinePtr keys);

[[nodiscard]] OperatorPtr makeCombine(const plan::Combine& combine, std::span<const Slot> output,
                                      std::vector<OperatorPtr> inputs, ExecutionContext& context);

// Records the chosen path in `profile`, which may be null.
[[nodiscard]] std::unique_ptr<Source> makeChoice(const plan::Choice& choice,
                                                 std::vector<PipelinePtr> paths,
                                                 NodeProfile* profile);

}  // namespace bennu
