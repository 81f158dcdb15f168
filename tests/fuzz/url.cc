// Reads URLs with their properties, and opens nothing.
#include "engine/database/settings.h"
#include "fuzzer.h"

void bennu::test::tryInput(std::string_view input) { (void)Settings::fromUrl(input); }
