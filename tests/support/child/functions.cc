// A library of native functions, which the tests load with CREATE FUNCTION.
#include <bennu/native_function.h>

#include <string>
#include <string_view>

// Implements REPEATED(VARCHAR, INTEGER) RETURNS VARCHAR.
extern "C" [[gnu::visibility("default")]] int repeated(const BennuValue* arguments,
                                                       size_t /*count*/, BennuValue* result) {
  thread_local std::string text;
  const bool fails = arguments[1].integer == 13;
  text = fails ? "unlucky" : "";
  for (int64_t i = 0; !fails && i < arguments[1].integer; ++i)
    text += std::string_view(arguments[0].bytes, arguments[0].size);
  *result = {.isNull = arguments[0].isNull, .bytes = text.data(), .size = text.size()};
  return fails ? 1 : 0;
}
