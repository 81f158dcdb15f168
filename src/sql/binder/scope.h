// What the names in a query can stand for.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "sql/binder/table_scope.h"

namespace bennu {

struct Clause;
struct CommonTableName;
class Scope;

// What a query sees of those round it.
struct OuterScopes {
  const Scope* outer = nullptr;
  CommonTableName* commonTables = nullptr;  // The latest, which leads to the others.
  const Clause* outerClause = nullptr;      // Where in `outer`'s query it stands.
};

// A column that can be named.
struct Field {
  std::string name;
  ExprPtr value;
  bool isNullable = true;
};

// The columns of a FROM clause, or of a part of one.
class Scope {
 public:
  explicit Scope(OuterScopes outerScopes = {}) : outerScopes_(outerScopes) {}
  explicit Scope(const TableScope& table, OuterScopes outerScopes = {});
  // For a derived table, a view or a WITH name. `name` is empty if it has none.
  Scope(QualifiedName name, std::vector<Field> fields, OuterScopes outerScopes);

  // Takes the columns of the right side of a join.
  void add(Scope right);
  // Lets its columns be NULL, as an outer join does.
  void pad();
  // For USING: `merged` come first, and stand for the columns of their names unless those are
  // qualified.
  void merge(std::vector<Field> merged);

  // For its subqueries.
  [[nodiscard]] OuterScopes inside(const Clause& clause) const {
    return {this, outerScopes_.commonTables, &clause};
  }
  [[nodiscard]] const OuterScopes& outerScopes() const { return outerScopes_; }
  [[nodiscard]] bool isJoin() const { return relations_.size() > 1; }
  // Null unless it is just one table.
  [[nodiscard]] const TableScope* soleTable() const;

  // Both look only in this scope, and throw 501 or 502 if the name is ambiguous.
  [[nodiscard]] std::optional<Field> find(const ast::ColumnName& name) const;
  [[nodiscard]] bool has(const ast::ColumnName& name) const { return find(name).has_value(); }
  // Looks in the enclosing queries too.
  [[nodiscard]] Field resolve(const ast::ColumnName& name) const;
  // The columns of *, t.* or family.*.
  [[nodiscard]] std::vector<Field> expandStar(const ast::SelectItem& star) const;

  // When the row of its one stored table was written. Throws if there is none, or several.
  [[nodiscard]] ExprPtr writeTime(Position at) const;

  [[nodiscard]] bool owns(SlotId slot) const { return slots_.contains(slot); }
  // Whether it is a column or an aggregate of an enclosing query.
  [[nodiscard]] bool isOuter(SlotId slot) const;
  // Whether an expression reads something that is no column, such as an aggregate.
  [[nodiscard]] bool readsOtherSlots(const Expr& expression) const;

 private:
  struct Relation {
    std::shared_ptr<const TableScope> table;
    QualifiedName name;  // These two are for what is not a table.
    std::vector<Field> fields;
    bool isPadded = false;
    std::set<std::string> mergedNames;

    [[nodiscard]] bool answersTo(std::span<const std::string> qualifiers) const;
    [[nodiscard]] Field fieldOf(const Column& column) const;
    void collect(const ast::ColumnName& wanted, std::vector<Field>& found) const;
  };

  [[noreturn]] void failUnknown(const ast::ColumnName& name) const;

  OuterScopes outerScopes_;
  std::vector<Relation> relations_;
  std::vector<Field> merged_;
  std::vector<Field> star_;
  std::set<SlotId> slots_;
};

}  // namespace bennu
