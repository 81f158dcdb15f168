#include "script_runner.h"

#include "diagnostics.h"
#include "summary.h"

#include <bennu/sql_exception.h>

#include <vector>

namespace bennu::shell {

ScriptRunner::ScriptRunner(Connection& connection, Printer& printer, bool force)
    : statement_(connection.createStatement()), printer_(&printer), force_(force) {}

bool ScriptRunner::run(const Script& script) {
  std::vector<ScriptStatement> pieces;
  try {
    pieces = splitScript(script.text);
  } catch (const SQLException& error) {
    reportFailure(script.name, error.what());
    return false;
  }

  bool succeeded = true;
  for (const ScriptStatement& piece : pieces) {
    if (runStatement(script, piece)) continue;
    succeeded = false;
    if (!force_) break;
  }
  return succeeded;
}

bool ScriptRunner::runStatement(const Script& script, const ScriptStatement& piece) {
  try {
    const bool hasRows = statement_.execute(piece.sql);
    for (const std::string& warning : statement_.getWarnings()) {
      reportWarning(script.name, piece, warning);
    }
    if (hasRows) {
      ResultSet rows = statement_.getResultSet();
      printer_->printRows(rows);
    } else {
      printer_->printSummary(summarize(piece.sql, statement_.getUpdateCount()));
    }
    return true;
  } catch (const SQLException& error) {
    reportError(script.name, piece, error);
    return false;
  }
}

}  // namespace bennu::shell
