// Scopes, which map the column names in a query to expressions.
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

// The parts of the enclosing queries that a query can refer to.
struct OuterScopes {
  const Scope* outer = nullptr;
  CommonTableName* commonTables = nullptr;  // The most recent CTE, which links to the earlier ones.
  const Clause* outerClause = nullptr;  // The clause of the outer query that contains this query.
};

// A column that a name can refer to.
struct Field {
  std::string name;
  ExprPtr value;
  bool isNullable = true;
};

// The row of one source, taken as a value.
struct WholeRow {
  std::vector<Field> fields;
  ExprPtr mark;  // This is NULL where an outer join has found no row. It is null if none can.
};

// The columns of a FROM clause, or of a part of that clause.
class Scope {
 public:
  explicit Scope(OuterScopes outerScopes = {}) : outerScopes_(outerScopes) {}
  explicit Scope(const TableScope& table, OuterScopes outerScopes = {});
  // Makes the scope of a derived table, a view or a CTE. `name` is empty if the source has no name.
  Scope(QualifiedName name, std::vector<Field> fields, OuterScopes outerScopes);

  // Adds a column that * leaves out. Requires a scope that the constructor above has made.
  void addHidden(Field field);

  // Adds the columns of the right side of a join.
  void add(Scope right);
  // Before pad(), these give each source that lacks one a mark for its WholeRow. The first takes a
  // key column, and returns whether every source then has a mark.
  bool markRowsByKeys();
  void markRows(const ExprPtr& mark);
  // Marks all columns as nullable, as the padded side of an outer join requires.
  void pad();
  // Adds the merged columns of a USING or NATURAL join. They come first in *, and an unqualified
  // name refers to them and not to the columns that they merge.
  void merge(std::vector<Field> merged);

  // Returns the outer scopes for a subquery in `clause`.
  [[nodiscard]] OuterScopes inside(const Clause& clause) const {
    return {this, outerScopes_.commonTables, &clause};
  }
  // Returns a copy in which names that are not found are looked for in `outerScopes`.
  [[nodiscard]] Scope within(OuterScopes outerScopes) const {
    Scope copy = *this;
    copy.outerScopes_ = outerScopes;
    return copy;
  }
  [[nodiscard]] const OuterScopes& outerScopes() const { return outerScopes_; }
  [[nodiscard]] bool isJoin() const { return relations_.size() > 1; }
  // Returns the table if the scope consists of exactly one table, and otherwise null.
  [[nodiscard]] const TableScope* soleTable() const;

  // Returns the tables whose rows FOR UPDATE locks. Throws unless each is a stored table that is
  // not on the padded side of an outer join.
  [[nodiscard]] std::vector<const TableScope*> tablesToLock(const ast::Locking& locking) const;

  // These two functions look only in this scope. They throw AmbiguousTable or AmbiguousColumn if
  // the name is ambiguous.
  [[nodiscard]] std::optional<Field> find(const ast::ColumnName& name) const;
  [[nodiscard]] bool has(const ast::ColumnName& name) const { return find(name).has_value(); }
  // Looks in this scope and then in the enclosing queries. Throws if there is no such column.
  [[nodiscard]] Field resolve(const ast::ColumnName& name) const;
  // Returns how many queries out resolve() finds a column, which must exist.
  [[nodiscard]] int levelOf(const ast::ColumnName& name) const;
  // Returns the columns of *, t.* or family.*.
  [[nodiscard]] std::vector<Field> expandStar(const ast::SelectItem& star) const;

  // Returns the row of the source that has this name, in this scope or an enclosing one.
  [[nodiscard]] std::optional<WholeRow> findRow(const ast::Name& name) const;

  // Returns the one stored table that answers to the qualifiers, in this scope or an enclosing one,
  // or null.
  [[nodiscard]] const TableScope* findTable(std::span<const std::string> qualifiers) const;
  // Returns the stored table whose columns are all that `value` reads, in this scope or an
  // enclosing one, or null.
  [[nodiscard]] const TableScope* findTableOf(const Expr& value) const;
  [[nodiscard]] ColumnOrigin originOf(const Expr& value) const;
  // Returns a read of every column of the tables whose whole primary key is among `slots`.
  [[nodiscard]] std::vector<ExprPtr> columnsFixedBy(const std::set<SlotId>& slots) const;

  // Returns the write time of the row of the scope's only stored table. Throws if the scope has no
  // such table, or several.
  [[nodiscard]] ExprPtr writeTime(Position at) const;

  [[nodiscard]] bool owns(SlotId slot) const { return slots_.contains(slot); }
  // Returns whether the slot is a column or an aggregate of an enclosing query.
  [[nodiscard]] bool isOuter(SlotId slot) const;
  // Returns whether an expression reads a slot that belongs to neither this scope nor an enclosing
  // query, such as the result of an aggregate or a subquery.
  [[nodiscard]] bool readsOtherSlots(const Expr& expression) const;

 private:
  struct Relation {
    std::shared_ptr<const TableScope> table;
    QualifiedName name;  // `name` and `fields` are used only if `table` is null.
    std::vector<Field> fields;
    bool isPadded = false;
    std::set<std::string> mergedNames;
    std::size_t hiddenCount = 0;  // The number of fields, at the end, that * leaves out.
    ExprPtr rowMark;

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
