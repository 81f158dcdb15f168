// The C interface of the functions that CREATE FUNCTION ... USING LIBRARY loads. A library needs
// this header, and does not link Bennu.
#pragma once

// NOLINTBEGIN(modernize-*)
#include <stddef.h>
#include <stdint.h>

// One value. Its declared SQL type says which field holds it.
typedef struct BennuValue {
  int isNull;
  int64_t
      integer;  // A whole number; a BOOLEAN as 0 or 1; a DATE or TIME as milliseconds from 1970.
  double real;  // A FLOAT or DOUBLE.
  // UTF-8 text or binary data, with no terminator. A DECIMAL, TIMESTAMP or JSON travels as its
  // text.
  const char* bytes;
  size_t size;
} BennuValue;

// Fills `result`, which starts as all zeros, and returns 0. Any other return fails the statement,
// with the result's bytes as the message.
//
// It is called for NULL arguments too, and from several threads at once. Bennu copies the result's
// bytes before this thread calls again, so they may lie in an argument or a thread-local buffer.
typedef int BennuFunction(const BennuValue* arguments, size_t count, BennuValue* result);
// NOLINTEND(modernize-*)
