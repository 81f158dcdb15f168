#pragma once

#include <optional>

#include "sql/physical/key_set_builder.h"
#include "sql/physical/plan.h"

namespace bennu {

// Fills a run's values into all that tells a scan where to read.
class ScanKeysBuilder {
 public:
  // Both must outlive the filler.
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
      // The filter above the scan raises this, if any row gets as far as the term.
      return {};
    }
  }

  KeySetBuilder keys_;
  std::optional<KeySetBuilder> ranges_;
};

}  // namespace bennu
