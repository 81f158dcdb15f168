// Exchanges columns with other libraries through Apache Arrow's C data and stream interfaces. The
// caller needs no header or library of Arrow's. docs/guides/arrow.md says how the types correspond.
//
// A function that is given a stream takes it over and releases it, even if the function throws.
#pragma once

#include <bennu/connection.h>
#include <bennu/export.h>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

// Arrow's specification fixes these structures, and the guards that let any header declare them.
// NOLINTBEGIN(readability-identifier-naming, *-macro-usage, *-macro-to-enum)
extern "C" {

#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE

#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  std::int64_t flags;
  std::int64_t n_children;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  std::int64_t length;
  std::int64_t null_count;
  std::int64_t offset;
  std::int64_t n_buffers;
  std::int64_t n_children;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

#endif

#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE

struct ArrowArrayStream {
  int (*get_schema)(ArrowArrayStream*, ArrowSchema* out);
  int (*get_next)(ArrowArrayStream*, ArrowArray* out);
  const char* (*get_last_error)(ArrowArrayStream*);
  void (*release)(ArrowArrayStream*);
  void* private_data;
};

#endif
}
// NOLINTEND(readability-identifier-naming, *-macro-usage, *-macro-to-enum)

namespace bennu {

// Makes `out` a stream of the rows that have not yet been read. The stream follows the rules of the
// result set that it takes over. The arrays that it returns own their memory, and may outlive it.
BENNU_API void exportToArrow(ResultSet rows, ArrowArrayStream* out);

// Throws the error of a stream whose callback has just failed. If Bennu made the stream, that is
// the SQLException that the result set would have thrown.
[[noreturn]] BENNU_API void throwArrowError(ArrowArrayStream* stream);

// Describes the columns that a statement returns, and its parameters. Either pointer may be null.
BENNU_API void describeAsArrow(const PreparedStatement& statement, ArrowSchema* columns,
                               ArrowSchema* parameters);

// Describes the columns of a table or a view. The names are read as by loadArrow().
BENNU_API void describeAsArrow(Connection& connection, std::string_view schema,
                               std::string_view table, ArrowSchema* columns);

// Executes a statement once for each row of `parameters`. If the statement returns rows, `out`
// becomes a stream of those of all the executions, and the result is -1. Otherwise the executions
// take effect whole or not at all, and the result is the number of rows that they changed.
BENNU_API std::int64_t executeWithArrow(PreparedStatement& statement, ArrowArrayStream* parameters,
                                        ArrowArrayStream* out = nullptr);

struct ArrowLoadOptions {
  enum class Mode : std::uint8_t {
    Append,  // The table must exist. Its columns are matched by name, as they are in COPY.
    Create,  // The table must not exist. It gets the stream's columns, and no key.
    CreateOrAppend,
    Replace,  // A table of that name is dropped, and then it is created.
  };

  Mode mode = Mode::Append;
  std::string schema;  // If this is empty, the table is in the connection's schema.
  bool isTemporary = false;
};

// Loads a stream into a table, whole or not at all, and returns the number of rows. `table` is a
// name and not SQL. A plain one means what it would mean unquoted, whatever its case.
BENNU_API std::int64_t loadArrow(Connection& connection, std::string_view table,
                                 ArrowArrayStream* rows, const ArrowLoadOptions& options = {});

// Runs the load as an execution of `statement`, whose timeout, progress callback and cancel() then
// apply to it.
BENNU_API std::int64_t loadArrow(Statement& statement, std::string_view table,
                                 ArrowArrayStream* rows, const ArrowLoadOptions& options = {});

// Lets this connection's queries read a stream as if it were a table called `name`, unless there
// is such a table. The stream can be scanned once.
BENNU_API void registerArrow(Connection& connection, std::string_view name, ArrowArrayStream* rows);

// Registers rows that can be scanned any number of times. `open` is called for each scan, on any
// thread, and must make its argument a new stream with the same columns.
BENNU_API void registerArrow(Connection& connection, std::string_view name,
                             std::function<void(ArrowArrayStream*)> open);

// Does nothing if no rows are registered under the name.
BENNU_API void unregisterArrow(Connection& connection, std::string_view name);

}  // namespace bennu
