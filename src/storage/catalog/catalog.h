#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "base/schema/native_function.h"
#include "base/schema/table.h"

namespace bennu {

class ColumnFamily;

// One version of the set of schema objects. DDL edits a copy and then publishes the copy.
//
// Views are not held in memory, because each of many tenants may have its own. A view is read from
// its stored record whenever it is looked up, so even an outdated Catalog sees the latest views.
class Catalog {
 public:
  using Functions = std::map<std::string, std::shared_ptr<const NativeFunction>, std::less<>>;

  // Creates a catalog that holds only the system tables. `metadata` holds the records of views, and
  // must outlive the catalog.
  explicit Catalog(const ColumnFamily& metadata);

  // The version number rises with each published change, and restarts when the database is opened.
  [[nodiscard]] std::uint64_t versionNumber() const { return versionNumber_; }
  [[nodiscard]] const std::map<QualifiedName, TablePtr>& tables() const { return tables_; }
  // Returns the schemas that CREATE SCHEMA has made. A table's schema need not be among them.
  [[nodiscard]] const std::set<std::string>& schemas() const { return schemas_; }
  [[nodiscard]] const Functions& functions() const { return functions_; }

  // These functions return null if there is no such object.
  [[nodiscard]] TablePtr findTable(const QualifiedName& name) const;
  [[nodiscard]] const Table* findTable(TableId id) const;
  [[nodiscard]] TablePtr findTableOfIndex(const OwnedName& index) const;
  [[nodiscard]] TablePtr findView(const OwnedName& name) const;

  [[nodiscard]] std::vector<TablePtr> allViews() const;
  // Returns the views that `tenant` owns, or the shared views if `tenant` is empty.
  [[nodiscard]] std::vector<TablePtr> viewsOf(const std::string& tenant) const;
  // Returns the views that read the table or view `source`, directly or through other views.
  [[nodiscard]] std::vector<TablePtr> viewsOn(TableId source) const;

  // Adds the table, or replaces the table that has the same id.
  void put(TablePtr table);
  void remove(TableId id);
  void addSchema(const std::string& name) { schemas_.insert(name); }
  void removeSchema(const std::string& name) { schemas_.erase(name); }
  void putFunction(const std::shared_ptr<const NativeFunction>& function) {
    functions_[function->name] = function;
  }
  void removeFunction(const std::string& name) { functions_.erase(name); }
  void advanceVersion() { ++versionNumber_; }

  void putView(const TablePtr& view) { changedViews_[view->ownedName()] = view; }
  void removeView(const OwnedName& name) { changedViews_[name] = nullptr; }
  // Returns the views that this catalog holds in memory, which override their stored records. A
  // view that has been removed maps to null.
  [[nodiscard]] const std::map<OwnedName, TablePtr>& changedViews() const { return changedViews_; }
  void forgetChangedViews() { changedViews_.clear(); }
  // Ignores the records of views that were defined at this time or later.
  void hideViewsFrom(std::int64_t time) { viewsHiddenFrom_ = time; }

 private:
  // Decodes the record of a view. Returns null if hideViewsFrom() has hidden the view.
  [[nodiscard]] TablePtr viewIn(std::string_view record) const;
  [[nodiscard]] std::vector<TablePtr> viewsUnder(const std::string& prefix) const;

  std::uint64_t versionNumber_ = 1;
  std::map<QualifiedName, TablePtr> tables_;
  std::map<TableId, TablePtr> tablesById_;
  std::map<OwnedName, TablePtr> tablesByIndex_;
  std::set<std::string> schemas_;
  Functions functions_;

  const ColumnFamily* metadata_;
  std::map<OwnedName, TablePtr> changedViews_;
  std::int64_t viewsHiddenFrom_ = INT64_MAX;
};

}  // namespace bennu
