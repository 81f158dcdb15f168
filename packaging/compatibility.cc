// The few functions that the toolchain's C++ runtime has, and that of GCC 12 lacks. bundle.py links
// them to whatever needs them, so that an installed Bennu can use the system's runtime.
#include <cxxabi.h>

#include <charconv>
#include <exception>
#include <ios>
#include <string>

#pragma GCC visibility push(default)
// NOLINTBEGIN: these names belong to the standard library.
#if defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE >= 13

template void std::string::_M_replace_cold(char*, size_type, const char*, size_type, size_type);

namespace std {

// Newer runtimes construct the standard streams themselves, and this function marks that need.
void ios_base_library_init() {}
static const ios_base::Init standardStreams;

}  // namespace std

// std::format refers to these whatever it is given, and none of the libraries formats a _Float128.
#if defined(__x86_64__)
std::to_chars_result shortestQuad(char* first, char* last, __float128 value) noexcept
    asm("_ZSt8to_charsPcS_DF128_");
std::to_chars_result formattedQuad(char* first, char* last, __float128 value,
                                   std::chars_format format) noexcept
    asm("_ZSt8to_charsPcS_DF128_St12chars_format");
std::to_chars_result roundedQuad(char* first, char* last, __float128 value,
                                 std::chars_format format, int precision) noexcept
    asm("_ZSt8to_charsPcS_DF128_St12chars_formati");

std::to_chars_result shortestQuad(char* first, char* last, __float128 value) noexcept {
  return std::to_chars(first, last, static_cast<long double>(value));
}
std::to_chars_result formattedQuad(char* first, char* last, __float128 value,
                                   std::chars_format format) noexcept {
  return std::to_chars(first, last, static_cast<long double>(value), format);
}
std::to_chars_result roundedQuad(char* first, char* last, __float128 value,
                                 std::chars_format format, int precision) noexcept {
  return std::to_chars(first, last, static_cast<long double>(value), format, precision);
}
#endif

// The compiler calls this when an exception leaves a function that is noexcept.
extern "C" [[noreturn]] void __cxa_call_terminate(void* exception) noexcept {
  if (exception) abi::__cxa_begin_catch(exception);
  std::terminate();
}

#endif
// NOLINTEND
#pragma GCC visibility pop
