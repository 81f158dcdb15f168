// The objects of the catalog as PostgreSQL shows them. Every name here is a shown name (see
// postgres_names.h), unless it is inside one of the catalog's own structs.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/types/postgres_types.h"
#include "storage/catalog/listing.h"
#include "storage/catalog/sequences.h"

namespace bennu::introspection {

using postgres::Oid;

inline constexpr Oid bootstrapRole = 10;
inline constexpr Oid catalogNamespace = 11;
inline constexpr Oid publicNamespace = 2200;
inline constexpr Oid databaseOid = 5;
inline constexpr Oid btreeMethod = 403;
inline constexpr Oid ginMethod = 2742;
inline constexpr Oid defaultCollation = 100;

struct Namespace {
  Oid oid = 0;
  std::string name;
  std::string stored;
};

// A table, a view, an index or a sequence.
struct Class {
  enum Kind : char { OfTable = 'r', OfView = 'v', OfIndex = 'i', OfSequence = 'S' };

  Oid oid = 0;
  Kind kind = OfTable;
  std::string name;
  const Namespace* schema = nullptr;
  const ObjectDetails* details = nullptr;  // For an index, those of its table.
  TablePtr table;                          // This is null for a sequence.
  // The columns of a table or a view, or of the table of an index. A column's number is its
  // position, from 1.
  std::vector<ListedColumn> columns;
  const Class* indexed = nullptr;  // The table of an index.
  const Index* index = nullptr;    // This is null for the index of a primary key.
  SequencePtr sequence;

  [[nodiscard]] bool hasColumns() const { return kind == OfTable || kind == OfView; }
  [[nodiscard]] const std::string& comment() const;
  // Returns the number of a column, or zero if it is hidden.
  [[nodiscard]] std::int64_t numberOf(ColumnId column) const;

  // These return the key of an index, without hidden columns, and the other columns that it
  // includes.
  [[nodiscard]] std::vector<KeyPart> keyParts() const;
  [[nodiscard]] std::vector<ColumnId> includedColumns() const;
};

struct Constraint {
  enum Kind : char { PrimaryKey = 'p', Unique = 'u', Check = 'c', Foreign = 'f' };

  Oid oid = 0;
  Kind kind = Check;
  std::string name;
  const Class* table = nullptr;
  std::vector<ColumnId> columns;
  std::string comment;
  // The index that enforces it or, for a foreign key, that it refers to.
  const Class* index = nullptr;
  const CheckConstraint* check = nullptr;
  const ForeignKey* key = nullptr;
  const Class* parent = nullptr;
};

// Lists the objects that a tenant sees, and gives them OIDs. The OID of a table or a view comes
// from its id. That of any other object is a hash of its name, so that all of them stay the same
// from one opening to the next.
class Objects {
 public:
  // `catalog` must outlive this object. `user` owns whatever has no owner.
  Objects(const Catalog& catalog, Sequences& sequences, const std::string& tenant,
          const std::string& user);

  [[nodiscard]] const std::map<std::string, Namespace>& namespaces() const { return namespaces_; }
  [[nodiscard]] const std::deque<Class>& classes() const { return classes_; }
  [[nodiscard]] const std::deque<Constraint>& constraints() const { return constraints_; }
  [[nodiscard]] const std::map<std::string, Oid>& roles() const { return roles_; }

  // These return null if there is no such object.
  [[nodiscard]] const Class* findClass(std::int64_t oid) const;
  [[nodiscard]] const Class* findClass(const QualifiedName& stored) const;
  [[nodiscard]] const Constraint* findConstraint(std::int64_t oid) const;
  [[nodiscard]] const Namespace* findNamespace(std::int64_t oid) const;

  [[nodiscard]] static Oid oidOfTable(TableId id);
  [[nodiscard]] static Oid oidOfDefault(const Class& table, const Column& column);
  [[nodiscard]] const std::string& ownerOf(const ObjectDetails& details) const {
    return details.owner.empty() ? user_ : details.owner;
  }
  [[nodiscard]] Oid roleOf(const ObjectDetails& details) const;

 private:
  [[nodiscard]] Oid newOid(const std::string& identity);
  const Namespace& addNamespace(const std::string& stored);
  void addRoles(const ObjectDetails& details);
  const Class& addClass(const QualifiedName& stored, Class entry);
  void addTable(const Relation& relation, const std::string& tenant);
  void addConstraint(const Class& table, const std::string& storedName, Constraint constraint);
  void addForeignKeys(const Class& table);

  std::string user_;
  std::set<Oid> taken_;
  std::map<std::string, Namespace> namespaces_;  // These are keyed by their stored names.
  std::deque<Class> classes_;
  std::deque<Constraint> constraints_;
  std::map<std::string, Oid> roles_;  // These are keyed by the names of users, as they log in.
  std::map<std::int64_t, const Class*> classesByOid_;
  std::map<QualifiedName, const Class*> classesByName_;
  std::map<std::int64_t, const Constraint*> constraintsByOid_;
};

}  // namespace bennu::introspection
