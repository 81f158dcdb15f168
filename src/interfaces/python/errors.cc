#include "interfaces/python/errors.h"

#include <bennu/sql_exception.h>
#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <cstring>

namespace nb = nanobind;

namespace bennu::python {
namespace {

nb::module_ errorsModule() { return nb::module_::import_("bennu._errors"); }

void setError(const nb::object& error) { PyErr_SetObject(error.type().ptr(), error.ptr()); }

void translate(const SQLException& error) {
  // A message may quote bytes of a file that are not UTF-8.
  const auto length = static_cast<Py_ssize_t>(std::strlen(error.what()));
  const nb::object message = nb::steal(PyUnicode_DecodeUTF8(error.what(), length, "replace"));
  const ErrorDetails& details = error.getDetails();
  setError(errorsModule().attr("error_for")(message, error.getErrorCode(), error.getSQLState(),
                                            details.postgresState, details.table, details.column,
                                            details.constraint));
}

}  // namespace

void registerErrorTranslator() {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const SQLException& error) {
      translate(error);
    }
  });
}

void failUsage(std::string_view message) {
  setError(errorsModule().attr("ProgrammingError")(message));
  throw nb::python_error();
}

}  // namespace bennu::python
