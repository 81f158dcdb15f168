#pragma once

#include <optional>

#include "sql/physical/key_set_builder.h"
#include "sql/physical/plan.h"

namespace bennu {

// Evaluates the conditions that tell a scan where to read, with the values of one execution: the
// condition on the key, and the condition on the partition column.
class ScanKeysBuilder {
 public:
  // The arguments must outlive the builder.
  ScanKeysBuilder(const plan::Scan& scan, const RunValues& run)
      : keys_(scan.access, scan.layout(), run) {
    if (scan.rangeCondition)
      ranges_.emplace(scan.rangeCondition->access, scan.rangeCondition->layout, run);
  }

  [[nodiscard]] ScanKeys keys() { return {keys_.keys(), ranges_ ? rangeValues() : KeySet()}; }
  [[nodiscard]] std::string_view wholeKey() { return keys_.wholeKey(); }

 private:
  [[nodiscard]] KeySet rangeValues() {
    try {
      return ranges_->keys();
    } catch (const SQLException&) {
      // The filter above the scan raises the same error if any row reaches the term.
      return {};
    }
  }

  KeySetBuilder keys_;
  std::optional<KeySetBuilder> ranges_;
};

}  // namespace bennu
