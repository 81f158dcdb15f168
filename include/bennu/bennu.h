// Includes the public API of Bennu's core library. The optional libraries have their own headers:
// bennu/files.h and bennu/server.h.
//
// Names follow JDBC, and column and parameter indexes count from 1. A database, connection,
// statement or result set is a move-only handle that closes itself when it is destroyed. Using a
// handle throws SQLException if the handle is closed or moved from, or if its connection is closed.
// Closing a handle twice is harmless.
//
// Use a connection, with its statements and result sets, from one thread at a time. Any number of
// connections may be in use at once. The library prints nothing, installs no signal handler and
// never ends the process.
#pragma once

#include <bennu/appender.h>
#include <bennu/connection.h>
#include <bennu/database.h>
#include <bennu/decimal.h>
#include <bennu/dialect.h>
#include <bennu/interval.h>
#include <bennu/metadata.h>
#include <bennu/monitoring.h>
#include <bennu/result_set.h>
#include <bennu/rows.h>
#include <bennu/script.h>
#include <bennu/spreadsheet.h>
#include <bennu/sql_exception.h>
#include <bennu/statement.h>
#include <bennu/timestamp.h>

#include <bennu/array.h>
#include <bennu/function.h>
