// The whole public API of Bennu.
//
// Names follow JDBC, and column and parameter indexes count from 1. Handles are move-only values
// that close themselves. A handle that is closed or moved from, or whose connection is closed,
// throws SQLException when it is used; closing twice is harmless.
//
// Use a connection and its handles from one thread at a time, and as many connections as you like.
// The library prints nothing, installs no signal handler and never ends the process.
#pragma once

#include <bennu/connection.h>
#include <bennu/database.h>
#include <bennu/decimal.h>
#include <bennu/metadata.h>
#include <bennu/monitoring.h>
#include <bennu/result_set.h>
#include <bennu/rows.h>
#include <bennu/script.h>
#include <bennu/sql_exception.h>
#include <bennu/statement.h>
#include <bennu/timestamp.h>

#include <bennu/array.h>
#include <bennu/function.h>
