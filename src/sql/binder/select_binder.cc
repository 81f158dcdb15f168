#include "sql/binder/select_binder.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/common/postgres_states.h"
#include "base/expr/expr_text.h"
#include "sql/binder/key_offset.h"
#include "sql/binder/name_uses.h"
#include "sql/binder/privileges.h"
#include "sql/binder/subquery_joins.h"
#include "sql/logical/logical_tree.h"

namespace bennu {
namespace {

using logical::makeNode;
using logical::NodePtr;

struct OrderItem {
  ExprPtr expression;
  bool isDescending = false;
  bool nullsLast = false;
  Position position;
  bool isKeyOfItem = false;
};

ExprPtr readOf(const Computed& computed) {
  return makeExpr(expr::Column{computed.slot, describeExpr(*computed.expression)},
                  computed.expression->type);
}

const Computed* findComputed(const std::vector<Computed>& list, const Expr& expression) {
  const auto found = std::ranges::find_if(
      list, [&](const Computed& each) { return isSameExpr(*each.expression, expression); });
  return found == list.end() ? nullptr : &*found;
}

// Binds one SELECT. Its tree is, from the bottom: the source, WHERE, GROUP BY, HAVING, windows, the
// select list with any further sort keys, ORDER BY, and LIMIT.
class SelectBinder {
 public:
  SelectBinder(BindContext& context, const BoundSource& source, const ast::Query& query)
      : context_(context), source_(source.rows), scope_(source.scope), query_(query) {}

  BoundQuery bindSelect(std::span<const ast::SelectItem> items) {
    Clause selectList = outputClause("The select list");
    if (&query_ == context_.outermostQuery && !query_.items.empty())
      selectList.sequenceCalls = &sequenceCalls_;
    selectList.setCalls = &setCalls_;
    items_ = binderFor(selectList).bindItems(items);
    bindGroupKeys();
    if (query_.having) {
      Clause clause = outputClause("HAVING");
      clause.windows = nullptr;
      const std::size_t earlier = subqueryJoins_.size();
      having_ = binderFor(clause).bindCondition(*query_.having);
      const auto readsWindow = [slots = windowSlots()](const ExprPtr& condition) {
        return condition && logical::readsAnyOf(*condition, slots);
      };
      if (readsWindow(having_) || std::ranges::any_of(std::span(subqueryJoins_).subspan(earlier),
                                                      readsWindow, &SubqueryJoin::condition))
        failAt(query_.having->position, ErrorCode::AggregateNotAllowed,
               "HAVING cannot hold a window function.");
    }
    bindOrder(outputClause("ORDER BY"));
    bindDistinctOn();

    refuseEarlySequenceCalls();
    const bool hasGroups =
        !query_.groupBy.empty() || !groupings_.empty() || !calls_.empty() || having_;
    const bool mergesRows =
        hasGroups || query_.isDistinct || !distinctOn_.empty() || !windows_.windows.empty();
    if (query_.locking) bindLocking(*query_.locking, mergesRows);
    NodePtr root = bindRows(mergesRows);
    if (groupsBySetCall()) root = expandSetCalls(std::move(root));
    if (hasGroups) root = group(std::move(root));
    const std::vector<SubqueryJoin> overWindows = takeSubqueryJoinsOverWindows();
    root = logical::filtered(joinSubqueries(std::move(root), subqueryJoins_), conjunctsOf(having_));
    root = logical::extended(std::move(root), windows_.inputs);
    for (logical::Window& window : windows_.windows) {
      window.input = std::move(root);
      root = makeNode(std::move(window));
    }
    root = expandSetCalls(joinSubqueries(std::move(root), overWindows));

    BoundQuery bound;
    for (const SelectedItem& item : items_) {
      if (query_.isDistinct) Typing(context_, item.position).requireComparable(item.column.type);
      bound.slots.push_back(sequenceCalls_.isReadBy(*item.expression) ? lateOutputFor(item)
                                                                      : outputFor(item.expression));
      bound.columns.push_back(item.column);
      bound.fixedValues.push_back(item.expression->isFixed() ? item.expression : nullptr);
    }
    bound.root = logical::extended(sequenceCalls_.over(finish(std::move(root))), lateOutputs_);
    return bound;
  }

  NodePtr bindChosenRows() {
    bindOrder({.name = "ORDER BY", .subqueryJoins = &subqueryJoins_});
    for (const Slot& slot : source_->output) outputs_.push_back({slot.id, logical::readOf(slot)});
    return finish(joinSubqueries(bindRows(false), subqueryJoins_));
  }

 private:
  [[nodiscard]] ExpressionBinder binderFor(const Clause& clause) const {
    return {context_, scope_, clause};
  }

  // Returns a clause whose expressions are computed after GROUP BY.
  Clause outputClause(std::string_view name) {
    return {.name = name,
            .aggregates = &calls_,
            .aliases = items_,
            .subqueryJoins = &subqueryJoins_,
            .innerSubqueryJoins = &inputSubqueryJoins_,
            .windows = &windows_,
            .groupings = &groupings_};
  }

  // Throws AggregateInGroupBy if a GROUP BY key reads an aggregate or a window function. If the key
  // is a select item, that item's subquery joins are moved below the GROUP BY.
  void requireGroupable(const Expr& key, Position at) {
    std::set<SlotId> slots;
    forEachColumn(key, [&](const expr::Column& column) { slots.insert(column.slot); });
    std::vector<SubqueryJoin> moved;
    for (auto each = subqueryJoins_.end(); each != subqueryJoins_.begin();) {
      --each;
      if (!slots.contains(each->mark) || each->kind != JoinKind::Mark) {
        const auto isRead = [&](const Slot& slot) { return slots.contains(slot.id); };
        if (std::ranges::none_of(each->rows->output, isRead)) continue;
      }
      if (each->condition)
        forEachColumn(*each->condition,
                      [&](const expr::Column& column) { slots.insert(column.slot); });
      slots.insert(each->rows->outerSlots.begin(), each->rows->outerSlots.end());
      moved.push_back(*each);
      each = subqueryJoins_.erase(each);
    }
    inputSubqueryJoins_.insert(inputSubqueryJoins_.end(), moved.rbegin(), moved.rend());

    bool holdsAggregate = std::ranges::any_of(
        calls_, [&](const AggregateCall& call) { return slots.contains(call.slot); });
    for (const SlotId slot : windowSlots()) holdsAggregate |= slots.contains(slot);
    for (const GroupingCall& call : groupings_) holdsAggregate |= slots.contains(call.slot);
    if (holdsAggregate)
      failAt(at, ErrorCode::AggregateInGroupBy,
             "GROUP BY cannot hold an aggregate or a window function.");
  }

  [[nodiscard]] std::set<SlotId> windowSlots() const {
    std::set<SlotId> slots;
    for (const logical::Window& window : windows_.windows) {
      for (const WindowCall& call : window.calls) slots.insert(call.result.id);
    }
    return slots;
  }

  // Removes and returns the subquery joins whose conditions depend on the result of a window
  // function, and which must therefore come after the windows.
  std::vector<SubqueryJoin> takeSubqueryJoinsOverWindows() {
    std::set<SlotId> late = windowSlots();
    std::vector<SubqueryJoin> taken;
    for (SubqueryJoin& each : std::exchange(subqueryJoins_, {})) {
      const bool isLate = each.condition && logical::readsAnyOf(*each.condition, late);
      if (isLate) late.insert(each.mark);
      (isLate ? taken : subqueryJoins_).push_back(std::move(each));
    }
    return taken;
  }

  // Returns the select item that an integer literal in GROUP BY or ORDER BY refers to, or null if
  // the expression is not such a literal.
  [[nodiscard]] ExprPtr itemAtPosition(const ast::Expression& expression) const {
    const auto* literal = expression.as<ast::Literal>();
    if (!literal || !literal->value.type.isIntegral()) return nullptr;
    const auto position = literal->value.value.as<std::int64_t>();
    if (position < 1 || position > std::ssize(items_)) {
      failAs(states::invalidColumnReference, expression.position, ErrorCode::PositionOutOfRange,
             "There is no item {} in the select list, which has {}.", position, items_.size());
    }
    if (NameUses* uses = context_.currentNameUses()) {
      std::vector<std::string> labels;
      for (const SelectedItem& item : items_) labels.push_back(item.column.label);
      uses->addPosition(labels, position - 1);
    }
    return items_[position - 1].expression;
  }

  // Returns the select item that a key with a subquery repeats word for word, or null. Binding the
  // key again would make a second, different subquery. Text with a ? never matches, because each ?
  // is a separate parameter.
  [[nodiscard]] ExprPtr itemWrittenAs(const ast::Expression& key, std::string_view text) const {
    if (!key.holdsSubquery() || text.empty() || text.find('?') != std::string_view::npos)
      return nullptr;
    const auto item = std::ranges::find(items_, text, &SelectedItem::text);
    return item == items_.end() ? nullptr : item->expression;
  }

  [[nodiscard]] ExprPtr bindKey(const Clause& clause, const ast::Expression& key,
                                std::string_view text) const {
    if (ExprPtr item = itemAtPosition(key)) return item;
    if (ExprPtr item = itemWrittenAs(key, text)) return item;
    return binderFor(clause).bind(key);
  }

  void bindGroupKeys() {
    const Clause clause{.name = "GROUP BY",
                        .aggregateError = ErrorCode::AggregateInGroupBy,
                        .aliases = items_,
                        .subqueryJoins = &inputSubqueryJoins_};
    sets_ = expandGroupingSets(query_.groupBy, [&](const ast::GroupKey& written) -> std::size_t {
      ExprPtr key = bindKey(clause, *written.expression, written.text);
      requireGroupable(*key, written.position);
      Typing(context_, written.position).requireComparable(key->type);
      if (const Computed* known = findComputed(keys_, *key)) return known - keys_.data();
      keys_.push_back({slotFor(*key), std::move(key)});
      return keys_.size() - 1;
    });
  }

  // A plain column keeps its slot, because subqueries higher in the tree still read it by that
  // slot.
  SlotId slotFor(const Expr& expression) {
    const auto* column = expression.as<expr::Column>();
    return column && !scope_.isOuter(column->slot) ? column->slot : context_.newSlot();
  }

  // A key that is just a name means the select item of that label. Inside an expression a name
  // means the column, unless the column cannot be meant because it is ambiguous or is not grouped.
  [[nodiscard]] ExprPtr bindSortKey(Clause clause, const ast::SortKey& written) const {
    const bool isName = written.expression.as<ast::ColumnName>() != nullptr;
    clause.prefersAlias = [&](const Expr* column) { return isName || !column; };
    ExprPtr key = bindKey(clause, written.expression, written.text);
    if (isName || (keys_.empty() && calls_.empty()) || isGrouped(*key)) return key;

    clause.prefersAlias = [&](const Expr* column) { return !column || !isGrouped(*column); };
    return bindKey(clause, written.expression, written.text);
  }

  // Returns whether an expression can be computed from the output of GROUP BY.
  [[nodiscard]] bool isGrouped(const Expr& expression) const {
    if (findComputed(keys_, expression)) return true;
    if (const auto* column = expression.as<expr::Column>()) return !scope_.owns(column->slot);
    return std::ranges::all_of(expression.arguments,
                               [&](const ExprPtr& each) { return isGrouped(*each); });
  }

  void bindOrder(const Clause& clause) {
    for (const ast::SortKey& written : query_.orderBy) {
      order_.push_back(bindOrderItem(clause, written));
    }
  }

  [[nodiscard]] OrderItem bindOrderItem(const Clause& clause, const ast::SortKey& written) const {
    const ExprPtr value = bindSortKey(clause, written);
    const Typing typing(context_, written.expression.position);
    const ExprPtr key = typing.orderKey(value);
    // With DISTINCT only a select item can be sorted by, or else a key that follows from one.
    const auto isValue = [&](const SelectedItem& item) {
      return isSameExpr(*item.expression, *value);
    };
    const bool isKeyOfItem =
        typing.hasOrderKey(value->type) && std::ranges::any_of(items_, isValue);
    return {query_.isDistinct && !isKeyOfItem ? value : key, written.isDescending,
            written.nullsLast, written.expression.position, isKeyOfItem};
  }

  void bindDistinctOn() {
    std::vector<ExprPtr> keys;
    for (const ast::SortKey& written : query_.distinctOn)
      keys.push_back(
          distinctOn_.emplace_back(bindOrderItem(outputClause("DISTINCT ON"), written)).expression);
    for (const OrderItem& item : order_) {
      const auto isItem = [&](const ExprPtr& key) { return isSameExpr(*key, *item.expression); };
      if (std::erase_if(keys, isItem) == 0 && !keys.empty() &&
          std::ranges::none_of(distinctOn_, isItem, &OrderItem::expression))
        failAs(states::invalidColumnReference, item.position, ErrorCode::OrderByNotInDistinct,
               "ORDER BY must start with the expressions of DISTINCT ON.");
    }
  }

  // Functions that return rows are expanded last, unless the rows are grouped by their results.
  [[nodiscard]] bool groupsBySetCall() const {
    std::set<SlotId> slots;
    for (const logical::Unnest::List& list : setCalls_.lists) slots.insert(list.slot->id);
    return !slots.empty() && std::ranges::any_of(keys_, [&](const Computed& key) {
      return logical::readsAnyOf(*key.expression, slots);
    });
  }

  NodePtr expandSetCalls(NodePtr input) {
    if (setCalls_.lists.empty()) return input;
    setCalls_.input = std::move(input);
    return makeNode(std::exchange(setCalls_, {}));
  }

  // In PostgreSQL, a query that is grouped by a table's primary key may read the table's other
  // columns.
  void addDependentKeys() {
    if (!context_.isPostgres() || sets_.size() != 1) return;
    std::set<SlotId> keys;
    for (const Computed& key : keys_) keys.insert(key.slot);
    std::set<SlotId> read;
    const auto note = [&](const ExprPtr& expression) {
      if (expression)
        forEachColumn(*expression, [&](const expr::Column& column) { read.insert(column.slot); });
    };
    note(having_);
    for (const SelectedItem& item : items_) note(item.expression);
    for (const OrderItem& item : order_) note(item.expression);
    for (const Computed& each : windows_.inputs) note(each.expression);
    for (const SubqueryJoin& subqueryJoin : subqueryJoins_) {
      note(subqueryJoin.condition);
      read.insert(subqueryJoin.rows->outerSlots.begin(), subqueryJoin.rows->outerSlots.end());
    }
    for (const ExprPtr& column : scope_.columnsFixedBy(keys)) {
      if (keys.contains(*column->soleSlot) || !read.contains(*column->soleSlot)) continue;
      sets_[0].insert(keys_.size());
      keys_.push_back({*column->soleSlot, column});
    }
  }

  NodePtr bindRows(bool mergesRows) {
    NodePtr rows = query_.keyOffset
                       ? logical::filtered(source_, {bindKeyOffsetCondition(mergesRows)})
                       : source_;
    if (query_.where) rows = bindWhere(context_, scope_, std::move(rows), *query_.where, "WHERE");
    return joinSubqueries(std::move(rows), inputSubqueryJoins_);
  }

  void bindLocking(const ast::Locking& locking, bool mergesRows) {
    if (!context_.mayLockRows || context_.viewNesting > 0)
      failAt(locking.position, ErrorCode::NotSupported,
             "A view, a COPY or a definition cannot lock rows.");
    if (mergesRows)
      failAt(
          locking.position, ErrorCode::NotSupported,
          "Rows cannot be locked in a query that has an aggregate, DISTINCT or a window function.");
    locking_ = {locking.mode, locking.wait, locking.keepsChildrenOut};
    for (const TableScope* table : scope_.tablesToLock(locking)) {
      const Table& stored = *table->resolved().stored;
      if (!stored.temporary && table->resolved().views.empty())
        requirePrivileges(context_, stored.details, privileges::update, stored.name.toSql(),
                          locking.position);
      RowLocking::Target& target = locking_->targets.emplace_back(table->resolved().stored);
      for (const KeyPart& part : target.table->layout.key)
        target.key.push_back(outputFor(table->read(table->table().column(part.column))));
    }
  }

  // Returns the condition of OFFSET (columns) = (values), and extends ORDER BY to the whole key.
  ExprPtr bindKeyOffsetCondition(bool mergesRows) {
    const Position at = query_.keyOffset->position;
    const TableScope* table = scope_.soleTable();
    if (mergesRows || !table) {
      failAt(at, ErrorCode::OffsetNotAllowed,
             "OFFSET with a key needs the rows of one table, with no aggregate or DISTINCT.");
    }
    const KeyOffset offset = bindKeyOffset(context_, *table, *query_.keyOffset);
    for (std::size_t i = 0; i < offset.key.size(); ++i) {
      const KeyPart& part = offset.key[i];
      const ExprPtr column = table->read(table->table().column(part.column));
      if (i == order_.size()) order_.push_back({column, part.isDescending, false, at});
      const OrderItem& written = order_[i];
      if (!isSameExpr(*written.expression, *column) || written.isDescending != part.isDescending ||
          (written.nullsLast && part.isNullable)) {
        failAt(written.position, ErrorCode::OffsetNotKey,
               "With a key in OFFSET, ORDER BY must be the order of that key.");
      }
    }
    return offset.condition;
  }

  // Rewrites an expression to read the output of GROUP BY. Throws ColumnNotGrouped if it cannot.
  [[nodiscard]] ExprPtr overGroups(const ExprPtr& expression, Position at) const {
    return rewrite(expression, [&](const ExprPtr& part) -> ExprPtr {
      // A constant is a key only where a grouping set may make it NULL.
      if (part->isFixed() && (sets_.size() == 1 || part != expression)) return part;
      if (const Computed* key = findComputed(keys_, *part)) return readOf(*key);
      if (const auto* column = part->as<expr::Column>(); column && scope_.owns(column->slot)) {
        failAt(at, ErrorCode::ColumnNotGrouped, "{} must be in GROUP BY, or inside an aggregate.",
               column->name);
      }
      return nullptr;
    });
  }

  NodePtr group(NodePtr input) {
    addDependentKeys();
    for (logical::Unnest::List& list : setCalls_.lists)
      list.elements = overGroups(list.elements, items_.front().position);
    for (OrderItem& item : distinctOn_)
      item.expression = overGroups(item.expression, item.position);
    for (SelectedItem& item : items_) {
      item.expression = overGroups(item.expression, item.position);
      item.column.isNullable |= sets_.size() > 1;
      const auto* column = item.expression->as<expr::Column>();
      for (const AggregateCall& call : calls_) {
        if (column && column->slot == call.slot) item.column.isNullable = !call.function->isCount;
      }
    }
    for (OrderItem& item : order_) item.expression = overGroups(item.expression, item.position);
    if (having_) having_ = overGroups(having_, query_.having->position);

    const Position at = items_.front().position;
    for (Computed& each : windows_.inputs) each.expression = overGroups(each.expression, at);
    for (SubqueryJoin& subqueryJoin : subqueryJoins_) {
      if (subqueryJoin.condition) subqueryJoin.condition = overGroups(subqueryJoin.condition, at);
      for (const SlotId slot : subqueryJoin.rows->outerSlots) {
        if (!scope_.owns(slot) || std::ranges::count(keys_, slot, &Computed::slot) > 0) continue;
        failAt(at, ErrorCode::ColumnNotGrouped,
               "A subquery reads a column that is not in GROUP BY.");
      }
    }
    return groupBySets(context_, {std::move(input), keys_, calls_}, sets_, groupings_);
  }

  // Returns the slot that holds an expression above the projection, and adds it if necessary.
  SlotId outputFor(const ExprPtr& expression) {
    if (expression->dependence != Dependence::Volatile) {
      if (const Computed* known = findComputed(outputs_, *expression)) return known->slot;
    }
    outputs_.push_back({slotFor(*expression), expression});
    return outputs_.back().slot;
  }

  // Sequences are called last, so this throws SequenceNotAllowed if anything that filters, groups
  // or sorts the rows reads their values.
  void refuseEarlySequenceCalls() const {
    std::vector<ExprPtr> early{having_};
    for (const Computed& key : keys_) early.push_back(key.expression);
    for (const OrderItem& item : order_) early.push_back(item.expression);
    for (const SubqueryJoin& subqueryJoin : subqueryJoins_) early.push_back(subqueryJoin.condition);
    for (const AggregateCall& call : calls_)
      std::ranges::copy(call.arguments, std::back_inserter(early));
    for (const SelectedItem& item : items_)
      early.push_back(query_.isDistinct ? item.expression : nullptr);
    if (std::ranges::any_of(
            early, [&](const ExprPtr& each) { return each && sequenceCalls_.isReadBy(*each); })) {
      failAt(items_.front().position, ErrorCode::SequenceNotAllowed,
             "Rows take values from a sequence last, and cannot be chosen, grouped or sorted by "
             "them.");
    }
  }

  // Returns the slot of an item that is computed after the sequence calls. The columns that the
  // item reads are added to the projection.
  SlotId lateOutputFor(const SelectedItem& item) {
    const ExprPtr late = rewrite(item.expression, [&](const ExprPtr& part) -> ExprPtr {
      if (!part->as<expr::Column>() || sequenceCalls_.isReadBy(*part)) return nullptr;
      return readOf({outputFor(part), part});
    });
    return lateOutputs_.emplace_back(context_.newSlot(), late).slot;
  }

  SlotId sortSlotFor(const OrderItem& item) {
    if (const Computed* known = findComputed(outputs_, *item.expression)) return known->slot;
    if (query_.isDistinct && !item.isKeyOfItem) {
      failAt(item.position, ErrorCode::OrderByNotInDistinct,
             "With DISTINCT, {} must be in the select list to be in ORDER BY.",
             describeExpr(*item.expression));
    }
    return outputFor(item.expression);
  }

  [[nodiscard]] ExprPtr bindCount(const std::optional<ast::Expression>& count,
                                  std::string_view clause) const {
    if (!count) return nullptr;
    const Column target{.name = std::string(clause), .type = TypeId::BigInt};
    const ExprPtr value = bindRowless(context_, *count, ErrorCode::ValueNotConstant, clause);
    if (!value->type.isNumber() && !value->type.isUntyped()) {
      failAt(count->position, ErrorCode::TypeMismatch, "{} needs a whole number, not {}.", clause,
             value->type.name());
    }
    ExprPtr whole = Typing(context_, count->position).assign(value, target);
    const auto* constant = whole->as<expr::Constant>();
    if (constant && constant->value.isNull()) return nullptr;
    if (constant && constant->value.as<std::int64_t>() < 0)
      failAs(clause == "LIMIT" ? states::invalidRowCountInLimit : states::invalidRowCountInOffset,
             count->position, ErrorCode::Syntax, "{} cannot be negative.", clause);
    return whole;
  }

  // Adds the projection or DISTINCT, and then ORDER BY and LIMIT.
  NodePtr finish(NodePtr root) {
    std::vector<SortKey> sortKeys;
    for (const OrderItem& item : order_) {
      if (item.expression->isFixed()) continue;
      sortKeys.push_back(
          {sortSlotFor(item), item.isDescending, item.nullsLast, describeExpr(*item.expression)});
    }
    std::vector<SlotId> distinctSlots;
    for (const OrderItem& item : distinctOn_) distinctSlots.push_back(sortSlotFor(item));
    root = query_.isDistinct ? makeNode(logical::Aggregate{std::move(root), outputs_})
                             : makeNode(logical::Project{std::move(root), outputs_});
    if (!distinctOn_.empty())
      root = firstOfEach(context_, std::move(root), distinctSlots, sortKeys);
    if (!sortKeys.empty()) root = makeNode(logical::Sort{std::move(root), std::move(sortKeys)});
    if (!query_.limit && !query_.offset && !locking_) return root;
    root = makeNode(logical::Limit{std::move(root), bindCount(query_.limit, "LIMIT"),
                                   bindCount(query_.offset, "OFFSET"), locking_});
    if (!locking_) return root;
    if (!root->outerSlots.empty() || !root->outerRecursions.empty())
      failAt(query_.locking->position, ErrorCode::NotSupported,
             "A correlated or recursive subquery cannot lock rows.");
    // Taking a lock may restart the statement, so all of them are taken before any row is returned.
    return makeNode(logical::MaterializedScan{
        logical::materialize(context_.ids, logical::allColumnsOf(root)), root->output});
  }

  BindContext& context_;
  NodePtr source_;
  const Scope& scope_;
  const ast::Query& query_;
  std::vector<SelectedItem> items_;
  std::vector<Computed> keys_;
  std::vector<GroupingSet> sets_;
  std::vector<AggregateCall> calls_;
  std::vector<GroupingCall> groupings_;
  ExprPtr having_;
  std::vector<OrderItem> order_;
  std::vector<OrderItem> distinctOn_;
  logical::Unnest setCalls_;
  std::vector<Computed> outputs_;
  std::vector<SubqueryJoin> inputSubqueryJoins_;  // These are joined below the GROUP BY.
  std::vector<SubqueryJoin> subqueryJoins_;
  WindowSet windows_;
  SequenceCalls sequenceCalls_;
  std::vector<Computed> lateOutputs_;
  std::optional<RowLocking> locking_;
};

}  // namespace

NodePtr firstOfEach(BindContext& context, NodePtr rows, std::span<const SlotId> keys,
                    std::vector<SortKey> order) {
  const Slot number{context.newSlot(), TypeId::BigInt};
  const ExprPtr isFirst = makeComparison(Comparison::Equal, logical::readOf(number, "ROW_NUMBER()"),
                                         makeConstant(Value(std::int64_t{1}), TypeId::BigInt));
  return logical::filtered(logical::numbered(std::move(rows), keys, std::move(order), number.id),
                           {isFirst});
}

BoundQuery bindSelect(BindContext& context, const BoundSource& source, const ast::Query& query) {
  return SelectBinder(context, source, query).bindSelect(query.items);
}

BoundQuery bindOrderAndLimit(BindContext& context, const BoundSource& source,
                             const ast::Query& query) {
  return SelectBinder(context, source, query).bindSelect(std::array{ast::SelectItem()});
}

NodePtr bindChosenRows(BindContext& context, const BoundSource& source, const ast::Query& query) {
  return SelectBinder(context, source, query).bindChosenRows();
}

}  // namespace bennu
