#pragma once

#include <memory>

#include "sql/logical/logical.h"
#include "storage/dml/statement_writes.h"
#include "storage/write_set/upsert_rule.h"

namespace bennu {

// What a write statement must do besides staging its rows. It is decided once, when the statement
// is compiled.
struct WriteStrategy {
  // `readsOwnTable` says whether the statement's source reads its target.
  WriteStrategy(const Catalog& catalog, const WriteTarget& target, bool readsOwnTable,
                std::string_view tenant);

  // This is null unless what an upsert writes depends on the existing row.
  std::shared_ptr<UpsertRule> rule;
  bool enforcesForeignKeys;
  bool checksIndexes;
  bool mayCommitInBulk;
  StatementWrites::Access access;
};

}  // namespace bennu
