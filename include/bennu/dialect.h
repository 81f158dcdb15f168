#pragma once

#include <cstdint>

namespace bennu {

// The SQL that a connection speaks. The property Dialect chooses it.
enum class Dialect : std::uint8_t { Phoenix, Postgres };

}  // namespace bennu
