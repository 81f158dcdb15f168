// BENNU_API marks the symbols that a shared library exports. All other symbols are hidden.
#pragma once

#define BENNU_API __attribute__((visibility("default")))
