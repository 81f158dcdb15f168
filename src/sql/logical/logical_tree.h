// Ways to walk and build logical trees.
#pragma once

#include <functional>
#include <set>
#include <span>

#include "sql/logical/id_allocator.h"
#include "sql/logical/logical.h"

namespace bennu::logical {

// Both let `visit` replace what it is given. The definition of shared rows is not an input.
void forEachInput(Node::Kind& node, const std::function<void(NodePtr&)>& visit);
void forEachExpression(Node::Kind& node, const std::function<void(ExprPtr&)>& visit);

[[nodiscard]] ExprPtr readOf(const Slot& slot, std::string name = "");
[[nodiscard]] std::vector<SlotId> idsOf(std::span<const Slot> slots);
[[nodiscard]] std::set<SlotId> slotSetOf(const Node& node);
[[nodiscard]] Columns allColumnsOf(const NodePtr& node);
// With their types.
[[nodiscard]] std::vector<Slot> slotsOf(const Columns& columns);
// Slots of the same types that nothing else has.
[[nodiscard]] std::vector<Slot> freshSlots(IdAllocator& ids, std::vector<Slot> slots);

[[nodiscard]] bool readsAnyOf(const Expr& expression, const std::set<SlotId>& slots);
[[nodiscard]] bool readsOnly(const Expr& expression, const std::set<SlotId>& slots);
[[nodiscard]] bool dependsOn(const Node& node, const std::set<SlotId>& slots);
[[nodiscard]] bool isDependent(const Join& join);
// `expression`, with each of these slots computed in place.
[[nodiscard]] ExprPtr inlined(const ExprPtr& expression, std::span<const Computed> computed);

// One row, of no columns.
[[nodiscard]] NodePtr oneRow();
[[nodiscard]] NodePtr filtered(NodePtr input, std::vector<ExprPtr> terms);
// With its own slots, and these too.
[[nodiscard]] NodePtr extended(NodePtr input, std::span<const Computed> computed);
// Each distinct row of these slots.
[[nodiscard]] NodePtr distinctRows(const Columns& columns);
// With `slot` numbering the rows of each partition, in that order.
[[nodiscard]] NodePtr numbered(NodePtr input, std::span<const SlotId> partition,
                               std::vector<SortKey> order, SlotId slot);

[[nodiscard]] std::shared_ptr<const Materialized> materialize(IdAllocator& ids, Columns definition);
// Into new slots.
[[nodiscard]] NodePtr scanMaterialized(IdAllocator& ids,
                                       const std::shared_ptr<const Materialized>& rows);

}  // namespace bennu::logical
