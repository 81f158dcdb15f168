#include "engine/pipelines/reshaping_check.h"

#include <map>

#include "sql/logical/logical_tree.h"

namespace bennu {
namespace {

using namespace logical;

[[noreturn]] void refuse() {
  fail(ErrorCode::NotSupported,
       "The query of a pipeline reshapes each row of MESSAGES by itself. It may filter them and "
       "join them with tables, but not group, sort, count or limit them.");
}

class MessageFlow {
 public:
  MessageFlow(const RowSupplier& messages, const Table& target)
      : messages_(messages), target_(target) {}

  // Returns whether the node's rows come from messages, and throws if it combines messages.
  bool carriesMessages(const Node& node) {
    if (const auto known = known_.find(&node); known != known_.end()) return known->second;
    return known_[&node] = examine(node);
  }

 private:
  bool examine(const Node& node) {
    if (const auto* get = node.as<Get>(); get && get->table->id == target_.id)
      fail(ErrorCode::NotSupported,
           "The query of a pipeline cannot read {}, because it would not see what the messages "
           "just before have written there.",
           target_.name.toSql());
    if (const auto* rows = node.as<SuppliedRows>()) return rows->supplier.get() == &messages_;
    if (const auto* scan = node.as<MaterializedScan>())
      return carriesMessages(*scan->rows->definition.node);
    if (const auto* join = node.as<Join>()) return examine(*join);
    if (const auto* apply = node.as<Apply>(); apply && carriesMessages(*apply->subquery)) refuse();

    std::size_t inputs = 0;
    std::size_t carriers = 0;
    Node::Kind kind = node.kind;
    forEachInput(kind, [&](const NodePtr& input) {
      ++inputs;
      carriers += carriesMessages(*input) ? 1 : 0;
    });
    const bool takesRowsAlone = node.as<Filter>() || node.as<Project>() || node.as<Apply>() ||
                                node.as<Unnest>() || node.as<Union>();
    if (carriers > 0 && (!takesRowsAlone || carriers < inputs)) refuse();
    return carriers > 0;
  }

  bool examine(const Join& join) {
    const bool isLeft = carriesMessages(*join.left);
    const bool isRight = carriesMessages(*join.right);
    if (isLeft && (isRight || join.kind == JoinKind::Full)) refuse();
    if (isRight && join.kind != JoinKind::Inner) refuse();
    return isLeft || isRight;
  }

  const RowSupplier& messages_;
  const Table& target_;
  std::map<const Node*, bool> known_;
};

}  // namespace

void requireEachMessageAlone(const Node& source, std::span<const InitPlan> initPlans,
                             const RowSupplier& messages, const Table& target) {
  MessageFlow flow(messages, target);
  if (!flow.carriesMessages(source)) refuse();
  for (const InitPlan& plan : initPlans) {
    if (flow.carriesMessages(*plan.row.node)) refuse();
  }
}

}  // namespace bennu
