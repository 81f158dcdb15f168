// The changes to a table's definition that take an index from one state to another.
#pragma once

#include <string_view>

#include "storage/index/index_build.h"
#include "storage/table/schema_change.h"

namespace bennu {

// The next four functions edit `table`, which is a copy.  The caller then puts the copy in the
// schema change.

// Makes the index BUILDING, in a new store. If the index was being maintained, its old definition
// stays, marked isBeingReplaced, until the build ends. So a unique index is enforced throughout,
// and a build that fails changes nothing.
BuildTarget startRebuild(SchemaChange& change, Table& table, const std::string& index);
// Makes a BUILDING index ACTIVE, and removes the index that it was replacing, if any.
void finishBuild(Table& table, std::string index);

// Disables the index, and drops its entries at once. `failure` gives the reason, if the user did
// not ask for the index to be disabled.
void disableIndex(SchemaChange& change, Table& table, const std::string& index,
                  std::string failure = "");
void removeIndex(Table& table, const std::string& index);

// Says what is left of an index whose build has failed, if it was not replacing an older index.
enum class OnBuildFailure : std::uint8_t { DropIndex, DisableIndex };

// Undoes a failed build and publishes the result: restores the index that was being replaced, or
// else follows `onFailure`. Does nothing if other DDL has superseded the build.
void undoBuild(const BuildResources& resources, BuildTarget target, OnBuildFailure onFailure,
               std::string_view reason);

}  // namespace bennu
