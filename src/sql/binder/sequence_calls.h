#pragma once

#include <map>

#include "sql/binder/bind_context.h"

namespace bennu {

// Collects the sequence calls that one row makes. Each sequence advances once for the row, however
// often it is named.
class SequenceCalls {
 public:
  // If `isForOneRow` is true, the calls belong to one row of VALUES. Otherwise they are made for
  // each row that is passed to over().
  explicit SequenceCalls(bool isForOneRow = false) : isForOneRow_(isForOneRow) {}

  [[nodiscard]] bool empty() const { return sequenceCalls_.empty(); }
  // Returns an expression that reads the sequence's value. `count` is the n of NEXT n VALUES, or
  // null. Throws SequenceNotFound, or ReadOnlyConnection if a read-only connection would advance
  // the sequence.
  [[nodiscard]] ExprPtr read(BindContext& context, const ast::SequenceValue& value, ExprPtr count);
  [[nodiscard]] bool isReadBy(const Expr& expression) const;

  // Returns `rows` extended with the slots that read() allocated. The rows take their values in
  // order, on one thread.
  [[nodiscard]] logical::NodePtr over(logical::NodePtr rows) const;
  // Makes each execution of the statement fill the parameters that read() allocated. Requires
  // `isForOneRow`.
  void bindToParameters(BindContext& context) const;

 private:
  struct SequenceCall {
    std::shared_ptr<Sequence> sequence;
    CurrentValues* currentValues = nullptr;
    ExprPtr read;
    bool advances = false;
    ExprPtr count;
  };

  [[nodiscard]] static ExprPtr makeSequenceCall(const OwnedName& name,
                                                const SequenceCall& sequenceCall);

  bool isForOneRow_;
  std::map<OwnedName, SequenceCall> sequenceCalls_;
};

}  // namespace bennu
