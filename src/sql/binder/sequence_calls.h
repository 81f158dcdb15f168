#pragma once

#include <map>

#include "sql/binder/bind_context.h"

namespace bennu {

// The values that one row takes from sequences. Each sequence steps once, however often it is
// named.
class SequenceCalls {
 public:
  // The values are those of one row of VALUES, or else of each row that over() is given.
  explicit SequenceCalls(bool isForOneRow = false) : isForOneRow_(isForOneRow) {}

  [[nodiscard]] bool empty() const { return sequenceCalls_.empty(); }
  // Throws 1201, or 518 if it would step on a connection that cannot write. `count` is that of NEXT
  // n VALUES, or is null.
  [[nodiscard]] ExprPtr read(BindContext& context, const ast::SequenceValue& value, ExprPtr count);
  [[nodiscard]] bool isReadBy(const Expr& expression) const;

  // `rows`, with the slots that read() gave. They take their values in order, on one thread.
  [[nodiscard]] logical::NodePtr over(const BindContext& context, logical::NodePtr rows) const;
  // For one row: has each run of the statement fill the parameters that read() gave.
  void bindToParameters(BindContext& context) const;

 private:
  struct SequenceCall {
    ExprPtr read;
    bool advances = false;
    ExprPtr count;
  };

  [[nodiscard]] static ExprPtr makeSequenceCall(const BindContext& context, const OwnedName& name,
                                                const SequenceCall& sequenceCall);

  bool isForOneRow_;
  std::map<OwnedName, SequenceCall> sequenceCalls_;
};

}  // namespace bennu
