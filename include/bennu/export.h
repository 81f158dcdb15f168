// Marks what the shared library exports. Everything else in it is hidden.
#pragma once

#define BENNU_API __attribute__((visibility("default")))
