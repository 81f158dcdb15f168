// Writes the definitions of objects in PostgreSQL's SQL, as pg_dump and the drivers read them.
#pragma once

#include <string>
#include <vector>

#include "sql/introspection/viewpoint.h"

namespace bennu::introspection {

// The result is empty if the column has no default, or is an identity column.
[[nodiscard]] std::string defaultOf(const Viewpoint& view, const Column& column);

// Returns each key of an index, and then each column that it includes.
[[nodiscard]] std::vector<std::string> indexColumnsOf(const Class& index);
[[nodiscard]] std::string indexDefinitionOf(const Class& index, const std::string& tableName);
[[nodiscard]] std::string qualifiedNameOf(const Class& entry);
[[nodiscard]] std::string constraintDefinitionOf(const Viewpoint& view,
                                                 const Constraint& constraint);
[[nodiscard]] std::string viewDefinitionOf(const Class& view);

// Returns the items of an access control list, such as "ann=r/bob". `all` are the owner's
// privileges.
[[nodiscard]] std::vector<std::string> accessListOf(const std::string& owner,
                                                    const std::vector<Grant>& grants,
                                                    Privileges all);

// Returns the narrowest integer type that has the sequence's limits.
[[nodiscard]] DataType typeOfSequence(const SequenceRecord& record);

// Returns the names of the sequences that a column's default takes values from. A name may be
// qualified.
[[nodiscard]] std::vector<std::vector<std::string>> sequencesInDefault(const Column& column);

// Returns whether a column's default is just the next value of a sequence.
[[nodiscard]] bool isNextValue(const Column& column);

}  // namespace bennu::introspection
