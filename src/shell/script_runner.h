#pragma once

#include "printer.h"
#include "script_source.h"

#include <bennu/connection.h>
#include <bennu/script.h>

namespace bennu::shell {

// Runs scripts on one connection, printing their results and reporting their errors.
class ScriptRunner {
 public:
  // `printer` must outlive the runner. With `force`, a script goes on after a statement fails.
  ScriptRunner(Connection& connection, Printer& printer, bool force);

  // False if any statement failed.
  [[nodiscard]] bool run(const Script& script);

 private:
  [[nodiscard]] bool runStatement(const Script& script, const ScriptStatement& piece);

  Statement statement_;
  Printer* printer_;
  bool force_;
};

}  // namespace bennu::shell
