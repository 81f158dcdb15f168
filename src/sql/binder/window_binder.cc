// The part of ExpressionBinder that binds calls with OVER.
#include <algorithm>

#include "base/common/postgres_states.h"
#include "base/expr/expr_text.h"
#include "sql/binder/expression_binder.h"
#include "sql/logical/logical_tree.h"

namespace bennu {
namespace {

// Returns the slot in which `value` is computed below the windows, and adds it if necessary.
SlotId inputFor(BindContext& context, WindowSet& set, const ExprPtr& value) {
  for (const Computed& input : set.inputs) {
    if (value->dependence != Dependence::Volatile && isSameExpr(*input.expression, *value))
      return input.slot;
  }
  return set.inputs.emplace_back(context.newSlot(), value).slot;
}

bool isSameOrder(std::span<const SortKey> one, std::span<const SortKey> other) {
  return std::ranges::equal(one, other, [](const SortKey& left, const SortKey& right) {
    return left.slot == right.slot && left.isDescending == right.isDescending &&
           left.nullsLast == right.nullsLast;
  });
}

bool isWholePartition(const ast::Window& window) {
  const ast::Frame& frame = window.frame;
  if (frame.isRange && window.orderBy.empty()) return true;
  return frame.start.edge == FrameEdge::PartitionStart && frame.end.edge == FrameEdge::PartitionEnd;
}

ExprPtr asCount(const Typing& typing, const ExprPtr& value, const char* user) {
  return typing.assign(value, {.name = user, .type = TypeId::BigInt});
}

// Sets the result type of a window function call, converts its arguments, and adds their defaults.
void typeFunction(const Typing& typing, WindowCall& call, std::vector<ExprPtr>& arguments) {
  using enum WindowKind;
  if (call.kind <= Ntile) {
    call.result.type =
        call.kind == PercentRank || call.kind == CumeDist ? TypeId::Double : TypeId::BigInt;
    if (call.kind == Ntile) arguments[0] = asCount(typing, arguments[0], "NTILE");
    return;
  }

  if (call.kind <= Lead) {
    if (arguments.size() == 1)
      arguments.push_back(makeConstant(Value(std::int64_t{1}), TypeId::BigInt));
    if (arguments.size() == 2) arguments.push_back(makeConstant({}, {}));
    const DataType type = typing.coalesce({arguments[0], arguments[2]})->type;
    arguments[0] = typing.cast(arguments[0], type);
    arguments[2] = typing.widen(arguments[2], type);
  }
  if (arguments.size() > 1) arguments[1] = asCount(typing, arguments[1], "N");
  arguments[0] = typing.settled(arguments[0]);
  call.result.type = arguments[0]->type;
}

}  // namespace

std::vector<ExprPtr> ExpressionBinder::bindWindowArguments(const ast::Call& node,
                                                           const ast::Expression& whole,
                                                           WindowCall& call) const {
  const Position at = whole.position;
  const auto* function = std::ranges::find(windowFunctions, node.name, &WindowFunction::name);
  if (function != windowFunctions.end() && !node.isOrdered) {
    const std::size_t count = whole.arguments.size();
    if (node.isDistinct || node.hasStar || node.hasFilter || count < function->minArguments ||
        count > function->maxArguments) {
      failAt(at, ErrorCode::FunctionNotFound, "{0} is written {0}({1}) OVER (...).", node.name,
             function->parameterText);
    }
    std::vector<ExprPtr> arguments = bindAll(whole.arguments);
    call.kind = function->kind;
    typeFunction(typingAt(whole), call, arguments);
    return arguments;
  }

  const AggregateFunction* aggregate = context_.findAggregate(node.name);
  if (!aggregate)
    failAt(at, ErrorCode::FunctionNotFound, "{} is neither an aggregate nor a window function.",
           node.name);
  AggregateCall bound = makeAggregateCall(*aggregate, node, whole);
  if ((bound.isDistinct || aggregate->keepsRows) && !isWholePartition(*node.window)) {
    failAt(at, ErrorCode::NotSupported,
           "With DISTINCT, WITHIN GROUP or an aggregate that collects its rows, the frame must be "
           "the whole partition.");
  }
  call.kind = WindowKind::Aggregate;
  call.isDistinct = bound.isDistinct;
  call.aggregate = std::move(bound.implementation);
  call.result.type = call.aggregate.result;
  return bound.arguments;
}

FrameBound ExpressionBinder::bindFrameBound(const ast::FrameBound& written,
                                            const ast::Window& window, WindowSet& set) const {
  FrameBound bound{written.edge};
  if (!written.offset) return bound;

  const ast::Expression& offset = *written.offset;
  const Typing typing = typingAt(offset);
  const auto* interval =
      window.frame.isRange && !context_.isPostgres() ? offset.as<ast::Interval>() : nullptr;
  ExprPtr amount = bindRowless(context_, interval ? offset.arguments[0] : offset,
                               ErrorCode::ValueNotConstant, "A frame's offset");
  if (!amount->isFixed())
    failAt(offset.position, ErrorCode::ValueNotConstant, "A frame's offset must be constant.");
  if (amount->type.isUnknown() && window.frame.isRange && window.orderBy.size() == 1) {
    const DataType key = bind(window.orderBy[0].expression)->type;
    amount = typing.widen(amount, key.isNumber() ? key.id : TypeId::Interval);
  }
  bound.offset =
      typing.cast(window.frame.isRange ? typing.orderKey(amount) : asCount(typing, amount, "ROWS"),
                  TypeId::Decimal);
  if (!window.frame.isRange) return bound;

  if (window.orderBy.size() != 1) {
    failAt(offset.position, ErrorCode::Syntax,
           "A RANGE with an offset needs an ORDER BY of one value.");
  }
  ExprPtr key = bind(window.orderBy[0].expression);
  // The key is widened to DECIMAL so that the bounds of its range cannot overflow.
  if (key->type.isIntegral() &&
      (key->type.id == TypeId::BigInt || amount->type.id == TypeId::BigInt))
    key = typing.widen(key, TypeId::Decimal);
  if (key->type.isIntegral() && context_.isPostgres()) key = typing.cast(key, TypeId::BigInt);
  const bool rises = (written.edge == FrameEdge::Following) != window.orderBy[0].isDescending;
  const ExprPtr moved = interval ? typing.addInterval(key, rises ? 1 : -1, amount, interval->unit)
                                 : typing.call(rises ? "+" : "-", {key, amount});
  bound.key = inputFor(context_, set, typing.orderKey(typing.widen(key, moved->type.id)));
  bound.movedKey = inputFor(context_, set, typing.orderKey(moved));
  return bound;
}

ExprPtr ExpressionBinder::bindWindowCall(const ast::Call& node,
                                         const ast::Expression& whole) const {
  const Position at = whole.position;
  if (!node.window)
    failAs(states::wrongObjectType, at, ErrorCode::Syntax, "{} needs OVER (...){}.", node.name,
           context_.functions.findAggregate(node.name) ? " or WITHIN GROUP (...)" : "");
  if (!clause_.windows)
    failAs(states::windowingError, at, clause_.aggregateError,
           "{} cannot hold the window function {}.", clause_.name, node.name);
  const ast::Frame& frame = node.window->frame;
  if (frame.start.edge > frame.end.edge || frame.start.edge == FrameEdge::PartitionEnd ||
      frame.end.edge == FrameEdge::PartitionStart) {
    failAt(at, ErrorCode::Syntax, "The frame of {} ends before it starts.", node.name);
  }

  WindowSet& set = *clause_.windows;
  const ExpressionBinder inside(context_, scope_,
                                {.name = "A window function",
                                 .aggregates = clause_.aggregates,
                                 .subqueryJoins = clause_.subqueryJoins,
                                 .innerSubqueryJoins = clause_.innerSubqueryJoins,
                                 .groupings = clause_.groupings});
  const auto keyFor = [&](const ast::Expression& written, bool isDescending, bool nullsLast) {
    const ExprPtr key = typingAt(written).orderKey(inside.bind(written));
    return SortKey{inputFor(context_, set, key), isDescending, nullsLast, describeExpr(*key)};
  };
  logical::Window window;
  for (const ast::Expression& key : node.window->partitionBy)
    window.partition.push_back(keyFor(key, false, false));
  for (const ast::SortKey& key : node.window->orderBy)
    window.order.push_back(keyFor(key.expression, key.isDescending, key.nullsLast));

  WindowCall call{
      .result = {context_.newSlot()}, .isRange = frame.isRange, .name = node.name + "()"};
  for (const ExprPtr& argument : inside.bindWindowArguments(node, whole, call))
    call.arguments.push_back(inputFor(context_, set, argument));
  call.start = inside.bindFrameBound(frame.start, *node.window, set);
  call.end = inside.bindFrameBound(frame.end, *node.window, set);
  if (isWholePartition(*node.window)) {
    call.start = {FrameEdge::PartitionStart};
    call.end = {FrameEdge::PartitionEnd};
  }

  auto same = std::ranges::find_if(set.windows, [&](const logical::Window& other) {
    return isSameOrder(other.partition, window.partition) && isSameOrder(other.order, window.order);
  });
  if (same == set.windows.end()) same = set.windows.insert(same, std::move(window));
  const auto isSameCall = [&](const WindowCall& other) {
    return other.name == call.name && other.arguments == call.arguments &&
           other.isDistinct == call.isDistinct && other.isRange == call.isRange &&
           other.start.edge == call.start.edge && other.end.edge == call.end.edge &&
           !call.start.offset && !call.end.offset;
  };
  auto known = std::ranges::find_if(same->calls, isSameCall);
  if (known == same->calls.end()) known = same->calls.insert(known, call);
  return logical::readOf(known->result, known->name);
}

}  // namespace bennu
