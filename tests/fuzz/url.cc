// Fuzzes the parsing of URLs and their properties, without opening a database.
#include "engine/database/settings.h"
#include "fuzzer.h"

void bennu::test::tryInput(std::string_view input) { (void)Settings::fromUrl(input); }
