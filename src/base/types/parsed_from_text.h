#pragma once

namespace bennu {

// The base class of functions' parameter types, such as patterns, that are expensive to build from
// text.
struct ParsedFromText {};

}  // namespace bennu
