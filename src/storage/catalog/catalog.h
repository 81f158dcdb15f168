#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "base/common/persistent_map.h"
#include "base/schema/native_function.h"
#include "base/schema/table.h"

namespace bennu {

class KeySpace;
class Sequence;

// One version of the set of schema objects. DDL edits a copy, which costs nothing to make.
//
// Views are not held in memory, because each of many tenants may have its own. A view is read from
// its stored record whenever it is looked up, so even an outdated Catalog sees the latest views.
class Catalog {
 public:
  using Functions = std::map<std::string, std::shared_ptr<const NativeFunction>, std::less<>>;
  using Views = PersistentMap<OwnedName, TablePtr>;
  using Sequences = PersistentMap<OwnedName, std::shared_ptr<Sequence>>;

  // A foreign key, with the table that it belongs to.
  struct Reference {
    TablePtr child;
    const ForeignKey* key = nullptr;
  };

  // Creates a catalog that holds only the system tables. `metadata` holds the records of views, and
  // must outlive the catalog.
  explicit Catalog(const KeySpace& metadata);

  // No two versions have the same number. The numbers restart when the database is opened.
  [[nodiscard]] std::uint64_t versionNumber() const { return versionNumber_; }
  [[nodiscard]] const PersistentMap<QualifiedName, TablePtr>& tables() const { return tables_; }
  // Returns the schemas that CREATE SCHEMA has made. A table's schema need not be among them.
  [[nodiscard]] const std::set<std::string>& schemas() const { return *schemas_; }
  [[nodiscard]] const Functions& functions() const { return *functions_; }

  // A table holds its own details. Those of a schema or a sequence are found by the key of its
  // record.
  [[nodiscard]] const ObjectDetails& detailsOf(const std::string& recordKey) const;
  [[nodiscard]] const ObjectDetails& detailsOfSchema(const std::string& name) const;
  [[nodiscard]] const ObjectDetails& detailsOfSequence(const OwnedName& name) const;
  void setDetails(const std::string& recordKey, ObjectDetails details) {
    details_.set(recordKey, std::move(details));
  }

  // These functions return null if there is no such object.
  [[nodiscard]] TablePtr findTable(const QualifiedName& name) const;
  [[nodiscard]] const Table* findTable(TableId id) const;
  [[nodiscard]] TablePtr shareTable(TableId id) const;
  [[nodiscard]] TablePtr findTableOfIndex(const OwnedName& index) const;
  [[nodiscard]] TablePtr findView(const OwnedName& name) const;

  [[nodiscard]] std::vector<TablePtr> allViews() const;
  // Returns the views that `tenant` owns, or the shared views if `tenant` is empty.
  [[nodiscard]] std::vector<TablePtr> viewsOf(const std::string& tenant) const;
  // Returns the views that read the table or view `source`, directly or through other views.
  // If a tenant is named, the views of other tenants are left out.
  [[nodiscard]] std::vector<TablePtr> viewsOn(TableId source, const std::string& tenant = "") const;

  // Returns the foreign keys whose parent is this table, including its own.
  [[nodiscard]] std::vector<Reference> referencesTo(TableId parent) const;
  [[nodiscard]] bool isReferenced(TableId parent) const { return childrenOf_.contains(parent); }
  // Returns whether a temporary table, or an index of one, has this name.
  [[nodiscard]] bool hasTemporary(const std::string& name) const;

  // Adds the table, or replaces the table that has the same id.
  void put(TablePtr table);
  void remove(TableId id);
  void setSchema(const std::string& name, bool exists);
  // A null `function` removes the function.
  void setFunction(const std::string& name, std::shared_ptr<const NativeFunction> function);
  void setVersionNumber(std::uint64_t number) { versionNumber_ = number; }

  // The views and sequences that this catalog holds in memory override their stored records. One
  // that has been removed maps to null.
  [[nodiscard]] const Views& changedViews() const { return changedViews_; }
  [[nodiscard]] Views& changedViews() { return changedViews_; }
  [[nodiscard]] const Sequences& changedSequences() const { return changedSequences_; }
  [[nodiscard]] Sequences& changedSequences() { return changedSequences_; }
  void putView(const TablePtr& view) { changedViews_.set(view->ownedName(), view); }
  // Ignores the records of views that were defined at this time or later.
  void hideViewsFrom(std::int64_t time) { viewsHiddenFrom_ = time; }

 private:
  // Decodes the record of a view. Returns null if hideViewsFrom() has hidden the view.
  [[nodiscard]] TablePtr viewIn(std::string_view record) const;
  [[nodiscard]] std::vector<TablePtr> viewsUnder(const std::string& prefix) const;

  std::uint64_t versionNumber_ = 1;
  PersistentMap<QualifiedName, TablePtr> tables_;
  PersistentMap<TableId, TablePtr> tablesById_;
  PersistentMap<OwnedName, TablePtr> tablesByIndex_;
  PersistentMap<TableId, PersistentMap<TableId, bool>> childrenOf_;
  std::shared_ptr<const std::set<std::string>> schemas_ = std::make_shared<std::set<std::string>>();
  std::shared_ptr<const Functions> functions_ = std::make_shared<Functions>();
  PersistentMap<std::string, ObjectDetails> details_;
  const KeySpace* metadata_;
  Views changedViews_;
  Sequences changedSequences_;
  std::int64_t viewsHiddenFrom_ = INT64_MAX;
};

}  // namespace bennu
