// Evaluates `(a, b) IN (...)` with one hash lookup for each row. The binder expands it to an OR of
// ANDs, from which the planner takes keys, so this file finds that form again.
#include <algorithm>
#include <map>

#include "base/expr/evaluator_nodes.h"
#include "base/types/row_set.h"

namespace bennu::evaluation {
namespace {

constexpr std::size_t leastRowsInSet = 8;
constexpr std::size_t maxSetsInTerms = 16;

// A bit for each field of a row value, which is set if the field is NULL.
using NullMask = std::uint64_t;

// Returns whether `term` compares each field of a row value with a fixed value: for equality within
// an AND, or with `isNegated` for inequality within an OR.
bool comparesRows(const Expr& term, bool isNegated) {
  const bool connects =
      isNegated ? term.as<expr::Or>() != nullptr : term.as<expr::And>() != nullptr;
  return connects && term.arguments.size() <= 8 * sizeof(NullMask) &&
         std::ranges::all_of(term.arguments, [&](const ExprPtr& part) {
           const auto* compare = part->as<expr::Compare>();
           if (!compare ||
               compare->comparison != (isNegated ? Comparison::NotEqual : Comparison::Equal))
             return false;
           const Expr& field = *part->arguments[0];
           return (field.dependence == Dependence::Row || field.as<expr::LetValue>()) &&
                  part->arguments[1]->isFixed();
         });
}

bool haveSameFields(const Expr& one, const Expr& other) {
  return std::ranges::equal(one.arguments, other.arguments,
                            [](const ExprPtr& left, const ExprPtr& right) {
                              return left->arguments[0] == right->arguments[0] ||
                                     isSameExpr(*left->arguments[0], *right->arguments[0]);
                            });
}

ExprPtr fieldsOf(const Expr& term) {
  std::vector<ExprPtr> fields;
  for (const ExprPtr& comparison : term.arguments) fields.push_back(comparison->arguments[0]);
  return makeExpr(expr::In(), TypeId::Boolean, std::move(fields));
}

template <typename IsNull>
NullMask maskOf(std::size_t fields, const IsNull& isNull) {
  NullMask mask = 0;
  for (std::size_t field = 0; field < fields; ++field) mask |= NullMask{isNull(field)} << field;
  return mask;
}

// A row is in the list if it equals an item. Otherwise the result is NULL if the row equals some
// item in the fields that are NULL in neither. So there is a set for each pattern of NULLs in the
// items, and for each pattern that the rows turn out to have.
class RowInNode final : public EagerNode {
 public:
  RowInNode(std::vector<ExprPtr> terms, bool isNegated, const Compiler& compiler)
      : EagerNode(*fieldsOf(*terms.front()), compiler),
        terms_(std::move(terms)),
        isNegated_(isNegated),
        run_(compiler.run) {
    for (const ExprPtr& comparison : terms_.front()->arguments)
      types_.push_back(comparison->arguments[0]->type);
    for (const ExprPtr& term : terms_) {
      for (const ExprPtr& comparison : term->arguments)
        variesByRun_ |= comparison->arguments[1]->dependence != Dependence::Nothing;
    }
  }

 private:
  // The items that have one pattern of NULLs.
  struct Items {
    RowBuffer rows;
    std::map<NullMask, RowSet> sets;  // The items without the fields of a mask.
  };

  void compute(std::span<const Vector> fields, std::size_t count, VectorBuffer& out) override {
    if (items_.empty() || (variesByRun_ && itemsRun_ != run_.number)) evaluateItems();
    out.reset(count);
    std::fill_n(out.data<std::int64_t>(), count, isNegated_);
    if (std::ranges::none_of(fields, &Vector::nulls)) return lookUp(fields, allRows(count), 0, out);

    std::map<NullMask, std::vector<RowIndex>> rowsByMask;
    for (RowIndex row = 0; row < count; ++row)
      rowsByMask[maskOf(fields.size(), [&](std::size_t field) {
        return fields[field].isNull(row);
      })].push_back(row);
    for (const auto& [mask, rows] : rowsByMask) lookUp(fields, rows, mask, out);
  }

  // The items with no NULL come first, so a row that equals one of them is never made NULL.
  void lookUp(std::span<const Vector> fields, Selection rows, NullMask rowMask, VectorBuffer& out) {
    indexes_.resize(fields.size());
    auto* results = out.data<std::int64_t>();
    for (auto& [itemMask, items] : items_) {
      const NullMask skipped = rowMask | itemMask;
      columns_.clear();
      for (const std::size_t field : fieldsOutside(skipped))
        columns_.push_back(fields[field].select(rows, indexes_[field]));
      numbers_.assign(rows.size(), 0);
      if (!columns_.empty()) setOf(items, skipped).find(columns_, numbers_);
      for (std::size_t i = 0; i < rows.size(); ++i) {
        if (numbers_[i] == RowSet::absent || (results[rows[i]] != 0) != isNegated_) continue;
        if (skipped == 0) {
          results[rows[i]] = !isNegated_;
        } else {
          out.nullFlags()[rows[i]] = 1;
        }
      }
    }
  }

  [[nodiscard]] std::vector<std::size_t> fieldsOutside(NullMask mask) const {
    std::vector<std::size_t> fields;
    for (std::size_t field = 0; field < types_.size(); ++field) {
      if ((mask >> field & 1) == 0) fields.push_back(field);
    }
    return fields;
  }

  RowSet& setOf(Items& items, NullMask skipped) const {
    if (const auto found = items.sets.find(skipped); found != items.sets.end())
      return found->second;
    const std::vector<std::size_t> fields = fieldsOutside(skipped);
    std::vector<DataType> types;
    for (const std::size_t field : fields) types.push_back(types_[field]);
    RowSet set(types);
    for (std::size_t first = 0; first < items.rows.size(); first += batchRows) {
      std::vector<Vector> columns;
      for (const std::size_t field : fields)
        columns.push_back(items.rows.column(field).view(first));
      std::vector<RowIndex> numbers(std::min(batchRows, items.rows.size() - first));
      set.insert(columns, numbers);
    }
    return items.sets.emplace(skipped, std::move(set)).first->second;
  }

  void evaluateItems() {
    std::map<NullMask, Items> items;
    std::vector<Value> values;
    for (const ExprPtr& term : terms_) {
      values.clear();
      for (const ExprPtr& comparison : term->arguments)
        values.push_back(evaluateOnce(comparison->arguments[1], run_));
      const auto [entry, isNew] = items.try_emplace(
          maskOf(values.size(), [&](std::size_t field) { return values[field].isNull(); }));
      if (isNew) entry->second.rows = RowBuffer(types_);
      entry->second.rows.append(values);
    }
    items_ = std::move(items);
    itemsRun_ = run_.number;
  }

  std::vector<ExprPtr> terms_;
  bool isNegated_;
  const RunValues& run_;
  std::vector<DataType> types_;
  bool variesByRun_ = false;

  std::map<NullMask, Items> items_;
  std::uint64_t itemsRun_ = 0;

  std::vector<Vector> columns_;
  std::vector<std::vector<RowIndex>> indexes_;
  std::vector<RowIndex> numbers_;
};

}  // namespace

std::vector<EvaluatorPtr> compileTerms(const Expr& connective, const Compiler& compiler) {
  if (connective.arguments.size() < leastRowsInSet) return compiler.compileArguments(connective);
  const bool isNegated = connective.as<expr::And>() != nullptr;
  // Items of different types cast the row value differently, and so go to different sets.
  std::vector<std::vector<ExprPtr>> groups;
  std::vector<std::size_t> sets;
  for (const ExprPtr& term : connective.arguments) {
    if (comparesRows(*term, isNegated)) {
      const auto set = std::ranges::find_if(
          sets, [&](std::size_t group) { return haveSameFields(*groups[group].front(), *term); });
      if (set != sets.end()) {
        groups[*set].push_back(term);
        continue;
      }
      if (sets.size() < maxSetsInTerms) sets.push_back(groups.size());
    }
    groups.push_back({term});
  }

  std::vector<EvaluatorPtr> evaluators;
  for (std::vector<ExprPtr>& terms : groups) {
    if (terms.size() >= leastRowsInSet) {
      evaluators.push_back(std::make_unique<RowInNode>(std::move(terms), isNegated, compiler));
    } else {
      for (const ExprPtr& term : terms) evaluators.push_back(compiler.compile(term));
    }
  }
  return evaluators;
}

}  // namespace bennu::evaluation
