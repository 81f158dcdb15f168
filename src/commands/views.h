// What other DDL owes to views.
#pragma once

#include "commands/definitions.h"

namespace bennu {

// Drops the views that read `source`, or without `cascades` throws 1010 if there are any.
void dropViewsOn(Catalog& catalog, const Table& source, bool cascades, Position at);

// After a change to its columns: gives those views their new columns, or throws 1010 if the change
// breaks one.
void refreshViewsOn(Catalog& catalog, const Table& source);

}  // namespace bennu
