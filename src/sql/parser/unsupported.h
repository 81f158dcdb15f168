#pragma once

#include "sql/parser/token_stream.h"

namespace bennu::parsing {

// Throws NotSupported if the first words of a statement that does not parse name a feature that
// Bennu lacks.
void refuseUnsupported(TokenStream& tokens);

}  // namespace bennu::parsing
