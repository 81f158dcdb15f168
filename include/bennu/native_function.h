// The C interface of the functions that CREATE FUNCTION ... USING LIBRARY loads. A library of such
// functions needs only this header, and does not link against Bennu.
#pragma once

// NOLINTBEGIN(modernize-*)
#include <stddef.h>
#include <stdint.h>

// An argument or a result. Its declared SQL type determines which field holds the value.
typedef struct BennuValue {
  int isNull;
  // An integer, a BOOLEAN as 0 or 1, or a DATE or TIME as milliseconds since 1970.
  int64_t integer;
  double real;  // A FLOAT or DOUBLE.
  // UTF-8 text or binary data of `size` bytes, with no terminator. A DECIMAL, TIMESTAMP or JSON
  // value is passed as text.
  const char* bytes;
  size_t size;
} BennuValue;

// A function fills in `result`, which starts as all zeros, and returns 0. Any other return value
// fails the statement, and the result's bytes become the error message.
//
// The function is called even if arguments are NULL, and may be called from several threads at
// once. Bennu copies the result's bytes before the same thread makes another call, so they may
// point into an argument or into a thread-local buffer.
typedef int BennuFunction(const BennuValue* arguments, size_t count, BennuValue* result);
// NOLINTEND(modernize-*)
