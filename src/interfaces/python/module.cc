// The module bennu._native. bennu/_native.pyi declares the same names for Python's type checkers.
#include <bennu/script.h>
#include <nanobind/nanobind.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "interfaces/python/cursor.h"
#include "interfaces/python/errors.h"
#include "interfaces/python/values.h"

namespace nb = nanobind;

namespace bennu::python {
namespace {

using ConnectionLock = SharedConnection::Lock;

// Returns a method that calls `work` on the locked connection, without the GIL.
template <typename... Arguments>
auto blocking(void (*work)(Connection&, Arguments...)) {
  return [work](SharedConnection& self, Arguments... arguments) {
    const ConnectionLock connection(self);
    connection.run(nullptr, [&] { work(*connection, arguments...); });
  };
}

std::vector<std::string> split(const SharedConnection& self, std::string_view script) {
  std::vector<std::string> statements;
  for (const ScriptStatement& each : splitScript(script, self.dialect()))
    statements.emplace_back(each.sql);
  return statements;
}

void defineConnection(nb::module_& module) {
  using Mode = ArrowLoadOptions::Mode;
  nb::enum_<Mode>(module, "LoadMode")
      .value("append", Mode::Append)
      .value("create", Mode::Create)
      .value("create_append", Mode::CreateOrAppend)
      .value("replace", Mode::Replace);

  nb::class_<SharedConnection>(module, "Connection")
      .def(nb::init<const std::string&, const Properties&>())
      .def("close", &SharedConnection::close)
      .def("is_closed", &SharedConnection::isClosed)
      .def("interrupt", &SharedConnection::interrupt)
      .def("commit", blocking(+[](Connection& self) { self.commit(); }))
      .def("rollback", blocking(+[](Connection& self) { self.rollback(); }))
      .def("set_autocommit", blocking(+[](Connection& self, bool on) { self.setAutoCommit(on); }))
      .def("autocommit",
           [](SharedConnection& self) { return ConnectionLock(self)->getAutoCommit(); })
      .def("has_uncommitted_work",
           [](SharedConnection& self) { return ConnectionLock(self)->hasUncommittedWork(); })
      .def("has_failed",
           [](SharedConnection& self) {
             return ConnectionLock(self)->getTransactionStatus() == TransactionStatus::Failed;
           })
      .def("split", split)
      .def("load",
           [](SharedConnection& self, const std::string& table, nb::handle rows, Mode mode,
              const std::string& schema,
              bool isTemporary) { return self.load(table, rows, {mode, schema, isTemporary}); })
      .def("register", &SharedConnection::registerRows)
      .def("unregister", blocking(unregisterArrow));
}

void defineCursor(nb::module_& module) {
  nb::class_<NativeCursor>(module, "Cursor")
      .def(nb::init<std::shared_ptr<SharedConnection>>())
      .def("execute", &NativeCursor::execute)
      .def("execute_many", &NativeCursor::executeMany)
      .def("close", &NativeCursor::close)
      .def("row_count", &NativeCursor::rowCount)
      .def("execution", &NativeCursor::execution)
      .def("description", &NativeCursor::description)
      .def("warnings", &NativeCursor::warnings)
      .def("fetch_one", &NativeCursor::fetchOne)
      .def("fetch_many", &NativeCursor::fetchMany)
      .def("fetch_arrow_schema", &NativeCursor::fetchArrowSchema)
      .def("fetch_arrow_batch", &NativeCursor::fetchArrowBatch)
      .def("fetch_arrow_stream", &NativeCursor::fetchArrowStream);
}

}  // namespace
}  // namespace bennu::python

// NOLINTNEXTLINE: the macro defines the functions that Python looks for.
NB_MODULE(_native, module) {
  using namespace bennu::python;
  // A program may end with a connection open.
  nb::set_leak_warnings(false);
  registerErrorTranslator();
  module.attr("version") = bennu::version();
  nb::class_<bennu::Timestamp>(module, "Instant").def(nb::init<std::int64_t, std::int32_t>());
  nb::class_<TypedText>(module, "TypedText").def(nb::init<std::uint32_t, std::string>());
  defineConnection(module);
  defineCursor(module);
}
