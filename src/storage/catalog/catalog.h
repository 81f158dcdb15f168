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

// One version of the set of schema objects. DDL edits a copy, and publishes that.
//
// There may be views for each of many tenants, so those are not held. They are read from their
// records when they are named, and a catalog that is no longer current sees the latest ones.
class Catalog {
 public:
  using Functions = std::map<std::string, std::shared_ptr<const NativeFunction>, std::less<>>;

  // Holds the system tables only. `metadata` has the records of views, and must outlive it.
  explicit Catalog(const ColumnFamily& metadata);

  // Rises with each published change, and starts again at each opening.
  [[nodiscard]] std::uint64_t versionNumber() const { return versionNumber_; }
  [[nodiscard]] const std::map<QualifiedName, TablePtr>& tables() const { return tables_; }
  // Those made by CREATE SCHEMA. A table's schema need not be among them.
  [[nodiscard]] const std::set<std::string>& schemas() const { return schemas_; }
  [[nodiscard]] const Functions& functions() const { return functions_; }

  // These return null if there is none.
  [[nodiscard]] TablePtr findTable(const QualifiedName& name) const;
  [[nodiscard]] const Table* findTable(TableId id) const;
  [[nodiscard]] TablePtr findTableOfIndex(const OwnedName& index) const;
  [[nodiscard]] TablePtr findView(const OwnedName& name) const;

  [[nodiscard]] std::vector<TablePtr> allViews() const;
  // An empty tenant gives the shared ones.
  [[nodiscard]] std::vector<TablePtr> viewsOf(const std::string& tenant) const;
  // Those that read a table or view, even through others.
  [[nodiscard]] std::vector<TablePtr> viewsOn(TableId source) const;

  // Adds the table, or replaces the one with its id.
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
  // Those that stand in place of their records. One that is removed is null.
  [[nodiscard]] const std::map<OwnedName, TablePtr>& changedViews() const { return changedViews_; }
  void forgetChangedViews() { changedViews_.clear(); }
  // Ignores the records of views that were defined at this time or later.
  void hideViewsFrom(std::int64_t time) { viewsHiddenFrom_ = time; }

 private:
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
