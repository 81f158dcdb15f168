// The changes to a table's definition that take an index from one state to another.
#pragma once

#include <string_view>

#include "storage/index/index_build.h"
#include "storage/table/schema_change.h"

namespace bennu {

// These edit `table`, a copy that the caller then puts in `change`, with its commits stopped.

// Makes the index BUILDING, in a new store. If it was being kept up, its old form stays as an
// outgoing index until the build ends: a unique one is enforced throughout, and a build that fails
// changes nothing.
BuildTarget startRebuild(SchemaChange& change, Table& table, const std::string& index);
// Its entries are dropped at once. `failure` says why, if it was not asked for.
void disableIndex(SchemaChange& change, Table& table, const std::string& index,
                  std::string failure = "");
void removeIndex(Table& table, const std::string& index);

// What becomes of an index whose build has failed, if there is no outgoing form to go back to.
enum class OnBuildFailure : std::uint8_t { Nothing, DisabledIndex };

// Publishes that. It does nothing if other DDL has replaced the build.
void undoBuild(CatalogManager& catalogManager, BuildTarget target, OnBuildFailure onFailure,
               std::string_view reason);

}  // namespace bennu
