// Helpers that walk and build logical trees.
#pragma once

#include <functional>
#include <set>
#include <span>

#include "sql/logical/id_allocator.h"
#include "sql/logical/logical.h"

namespace bennu::logical {

// These two functions visit a node's direct inputs or its expressions, and `visit` may replace
// them. The definition of a materialized subquery does not count as an input.
void forEachInput(Node::Kind& node, const std::function<void(NodePtr&)>& visit);
void forEachExpression(Node::Kind& node, const std::function<void(ExprPtr&)>& visit);

// Returns an expression that reads a slot. Without a `name`, plans show the slot as $id.
[[nodiscard]] ExprPtr readOf(const Slot& slot, std::string name = "");
[[nodiscard]] std::vector<SlotId> idsOf(std::span<const Slot> slots);
[[nodiscard]] std::set<SlotId> slotSetOf(const Node& node);
[[nodiscard]] Columns allColumnsOf(const NodePtr& node);
// Returns the selected slots with their types.
[[nodiscard]] std::vector<Slot> slotsOf(const Columns& columns);
// Returns slots of the same types with newly allocated ids.
[[nodiscard]] std::vector<Slot> freshSlots(IdAllocator& ids, std::vector<Slot> slots);

[[nodiscard]] bool readsAnyOf(const Expr& expression, const std::set<SlotId>& slots);
[[nodiscard]] bool readsOnly(const Expr& expression, const std::set<SlotId>& slots);
// Returns whether `node` reads any of `slots` from an enclosing query.
[[nodiscard]] bool dependsOn(const Node& node, const std::set<SlotId>& slots);
[[nodiscard]] bool isDependent(const Join& join);
// Returns `expression` with each read of a slot in `computed` replaced by that slot's expression.
[[nodiscard]] ExprPtr inlined(const ExprPtr& expression, std::span<const Computed> computed);

// Returns a node that produces one row with no columns.
[[nodiscard]] NodePtr oneRow();
// Returns `input` filtered by the conjunction of `terms`, or `input` itself if there are none.
[[nodiscard]] NodePtr filtered(NodePtr input, std::vector<ExprPtr> terms);
// Returns a node that has the slots of `input` followed by the `computed` ones.
[[nodiscard]] NodePtr extended(NodePtr input, std::span<const Computed> computed);
// Returns a node that produces the distinct rows of `columns`.
[[nodiscard]] NodePtr distinctRows(const Columns& columns);
// Returns `input` with a ROW_NUMBER() in `slot`, which numbers each partition in the given order.
[[nodiscard]] NodePtr numbered(NodePtr input, std::span<const SlotId> partition,
                               std::vector<SortKey> order, SlotId slot);

[[nodiscard]] std::shared_ptr<const Materialized> materialize(IdAllocator& ids, Columns definition);
// Returns a scan of a materialized subquery into newly allocated slots.
[[nodiscard]] NodePtr scanMaterialized(IdAllocator& ids,
                                       const std::shared_ptr<const Materialized>& rows);

}  // namespace bennu::logical
