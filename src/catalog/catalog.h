#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "schema/table.h"

namespace bennu {

// One version of the set of schema objects. DDL edits a copy, and publishes that.
class Catalog {
 public:
  // Holds the system tables only.
  Catalog();

  // Rises with each published change, and starts again at each opening.
  [[nodiscard]] std::uint64_t version() const { return version_; }
  [[nodiscard]] const std::map<QualifiedName, TablePtr>& tables() const { return tables_; }
  [[nodiscard]] const std::map<QualifiedName, TablePtr>& views() const { return views_; }
  // Those made by CREATE SCHEMA. A table's schema need not be among them.
  [[nodiscard]] const std::set<std::string>& schemas() const { return schemas_; }

  // These return null if there is none.
  [[nodiscard]] TablePtr findTable(const QualifiedName& name) const;
  [[nodiscard]] const Table* findTable(TableId id) const;
  [[nodiscard]] TablePtr findTableOfIndex(const QualifiedName& index) const;
  [[nodiscard]] TablePtr findView(const QualifiedName& name) const;

  // Adds the table, or replaces the one with its id.
  void put(TablePtr table);
  void remove(TableId id);
  void putView(const TablePtr& view) { views_[view->name] = view; }
  void removeView(const QualifiedName& name) { views_.erase(name); }
  void addSchema(const std::string& name) { schemas_.insert(name); }
  void removeSchema(const std::string& name) { schemas_.erase(name); }
  void advanceVersion() { ++version_; }

 private:
  std::uint64_t version_ = 1;
  std::map<QualifiedName, TablePtr> tables_;
  std::map<TableId, TablePtr> tablesById_;
  std::map<QualifiedName, TablePtr> tablesByIndex_;
  std::map<QualifiedName, TablePtr> views_;
  std::set<std::string> schemas_;
};

}  // namespace bennu
