#include "sql/planner/stream_positions.h"

#include <algorithm>
#include <map>

#include "base/functions/closure_function.h"
#include "base/types/decimal_math.h"
#include "sql/logical/logical_tree.h"
#include "storage/table/expired_changes.h"

namespace bennu {
namespace {

using namespace logical;

// Returns the last position that `position > bound` or `position >= bound` leaves out, or zero.
std::int64_t lastPositionBefore(const Vector& bounds, std::size_t row, bool isInclusive) {
  if (bounds.isNull(row)) return 0;
  const Decimal written = bounds.physical == Physical::Decimal
                              ? bounds.at<Decimal>(row)
                              : Decimal(bounds.at<std::int64_t>(row));
  const Decimal bound = std::clamp(written, Decimal(0), Decimal(INT64_MAX));
  const auto rounding = isInclusive ? decimal::Rounding::Ceiling : decimal::Rounding::Floor;
  return *decimal::toInt64(decimal::round(bound, 0, rounding)) - (isInclusive ? 1 : 0);
}

class PositionGuard {
 public:
  PositionGuard(const BindContext& context, const CatalogVersion& version)
      : context_(context), version_(version) {}

  NodePtr visit(const NodePtr& node) {
    Node::Kind kind = node->kind;
    forEachInput(kind, [&](NodePtr& input) { input = visit(input); });
    if (const auto* get = std::get_if<Get>(&kind)) notePositions(*get);
    if (const auto* project = std::get_if<Project>(&kind)) notePositions(*project);
    if (node->as<Filter>() || node->as<Join>()) {
      forEachExpression(kind, [&](ExprPtr& condition) {
        condition = rewrite(condition, [&](const ExprPtr& part) { return guarded(*part); });
      });
    }
    return makeNode(std::move(kind));
  }

 private:
  void notePositions(const Get& get) {
    if (get.table->is<StreamDefinition>() &&
        (get.table->ttl || version_.state(*get.table).deletedUntil.value() > 0))
      streams_[slotOf(get.columns, StreamDefinition::positionColumn)] = get.table;
  }

  void notePositions(const Project& project) {
    for (const auto& [slot, value] : project.outputs) {
      if (const TablePtr stream = streamOf(*value)) streams_[slot] = stream;
    }
  }

  // Returns the stream whose position an expression reads, or null.
  [[nodiscard]] TablePtr streamOf(const Expr& value) const {
    const std::optional<SlotId> slot = comparedSlot(value);
    return slot && streams_.contains(*slot) ? streams_.at(*slot) : nullptr;
  }

  // Returns null unless `term` compares a position with a lower bound.
  [[nodiscard]] ExprPtr guarded(const Expr& term) const {
    const auto* compare = term.as<expr::Compare>();
    for (std::size_t side = 0; compare && side < 2; ++side) {
      const Comparison comparison = side == 0 ? compare->comparison : mirrored(compare->comparison);
      const TablePtr stream = streamOf(*term.arguments[side]);
      if (!stream ||
          (comparison != Comparison::Greater && comparison != Comparison::GreaterOrEqual))
        continue;
      return makeComparison(
          comparison, term.arguments[side],
          checked(term.arguments[1 - side], stream, comparison == Comparison::GreaterOrEqual));
    }
    return nullptr;
  }

  // Returns an expression that has the value of `bound`, or throws if what follows that has
  // expired.
  [[nodiscard]] ExprPtr checked(const ExprPtr& bound, const TablePtr& stream,
                                bool isInclusive) const {
    Storage& storage = version_.store(stream->layout).files().registry().storage();
    const auto check =
        [changes = ExpiredChanges(storage, version_, *stream), stream, tenant = context_.tenant,
         isInclusive](std::span<const Vector> arguments, std::size_t count, VectorBuffer& out) {
          // If nothing after the lowest position has expired, then nothing after the others has.
          std::int64_t lowest = INT64_MAX;
          for (std::size_t row = 0; row < count; ++row) {
            if (const std::int64_t position = lastPositionBefore(arguments[0], row, isInclusive);
                position > 0)
              lowest = std::min(lowest, position);
          }
          if (lowest < INT64_MAX)
            changes.requireNoneAfter(lowest, tenant, arguments[1].at<std::int64_t>(0));
          out.reset();
          out.append(arguments[0], count);
        };
    const auto function = closureFunction({.name = "UNEXPIRED_IN_" + stream->name.name}, check);
    return makeExpr(expr::Call{function.get(), function}, bound->type,
                    {bound, makeExpr(expr::StatementTime(), TypeId::Date)});
  }

  const BindContext& context_;
  const CatalogVersion& version_;
  std::map<SlotId, TablePtr> streams_;
};

}  // namespace

NodePtr guardStreamPositions(const BindContext& context, const CatalogVersion& version,
                             const NodePtr& root) {
  const auto isStream = [&](TableId id) {
    const Table* table = context.catalog.findTable(id);
    return table && table->is<StreamDefinition>();
  };
  return std::ranges::any_of(context.namedSources, isStream)
             ? PositionGuard(context, version).visit(root)
             : root;
}

}  // namespace bennu
