// Reads full-text and inverted indexes. The plan and the context must outlive each operator.
#pragma once

#include <memory>

#include "execution/pipeline/pipeline.h"
#include "sql/physical/plan.h"

namespace bennu {

[[nodiscard]] std::unique_ptr<Source> makeSearch(const plan::Search& search,
                                                 ExecutionContext& context);
[[nodiscard]] OperatorPtr makeCorpus(const plan::Corpus& corpus, ExecutionContext& context);

}  // namespace bennu
