// Arrow streams as the source of a load or a query.
#include <absl/cleanup/cleanup.h>

#include <bennu/arrow.h>
#include "base/schema/outside_names.h"
#include "execution/suppliers/outside_table.h"
#include "interfaces/client/internals.h"
#include "interfaces/client/named_table.h"

namespace bennu {
namespace {

using Mode = ArrowLoadOptions::Mode;

ArrowOpener refusalToReopen(const std::string& name) {
  return [name]() -> ArrowInput {
    fail(ErrorCode::NotSupported,
         "The stream of {} has been scanned, and cannot be scanned again. Load it into a table, or "
         "register a function that opens it.",
         name);
  };
}

Session& sessionFor(const Connection& connection) {
  return detail::Internals::stateOf(connection).session();
}

void registerRows(Session& session, std::string_view name, ArrowInput first, ArrowOpener again) {
  const Dialect dialect = session.settings().dialect;
  session.suppliers()[storedNameOf(name, dialect)] =
      openStreamTable(std::move(first), std::move(again), dialect);
}

// Runs `work`, whose statements then take effect whole or not at all.
std::int64_t atomically(detail::ConnectionState& connection,
                        const std::function<std::int64_t()>& work) {
  TransactionBlock& block = connection.session().block();
  const bool commits = block.commitsEachStatement();
  Statement control(std::make_shared<detail::StatementState>(connection.shared_from_this()));
  control.execute(commits ? "BEGIN" : "SAVEPOINT \"Arrow load\"");
  const std::uint64_t transaction = block.number();
  try {
    const std::int64_t count = work();
    control.execute(commits ? "COMMIT" : "RELEASE SAVEPOINT \"Arrow load\"");
    return count;
  } catch (...) {
    // A conflict has ended the transaction already, and taken its savepoints with it.
    if (commits) {
      block.rollback();
    } else if (block.number() == transaction) {
      control.execute("ROLLBACK TO SAVEPOINT \"Arrow load\"");
    }
    throw;
  }
}

std::int64_t loadInput(Statement& statement, std::string_view table, ArrowInput input,
                       const ArrowLoadOptions& options) {
  detail::ConnectionState& state = detail::Internals::stateOf(statement).connection();
  Session& session = state.flushedSession();
  if (options.isTemporary && !options.schema.empty())
    fail(ErrorCode::BadProperty, "A temporary table cannot be given a schema.");
  const detail::NamedTable named = detail::findNamedTable(
      session, options.isTemporary ? std::string(temporarySchema) : options.schema, table);
  if (options.mode == Mode::Append || (options.mode == Mode::CreateOrAppend && named.exists)) {
    return detail::loadRows(detail::Internals::stateOf(statement), named.sql,
                            [&](const LoadTarget& target, const Cancellation& cancellation) {
                              return openArrowLoad({[&] { return std::move(input); }}, target,
                                                   cancellation);
                            });
  }

  // No table has this name, and it is the same in both dialects.
  const std::string source = "Arrow's stream";
  registerRows(session, source, std::move(input), refusalToReopen("a load"));
  const absl::Cleanup forget = [&] { session.suppliers().erase(source); };
  const auto create = [&] {
    return statement.executeUpdate(
        fmt::format("CREATE TABLE {} AS SELECT * FROM \"{}\"", named.sql, source));
  };
  if (options.mode != Mode::Replace || !named.exists) return create();
  return atomically(state, [&] {
    statement.executeUpdate("DROP TABLE " + named.sql);
    return create();
  });
}

}  // namespace

std::int64_t loadArrow(Connection& connection, std::string_view table, ArrowArrayStream* rows,
                       const ArrowLoadOptions& options) {
  ArrowInput input(rows, "the stream");
  Statement statement = connection.createStatement();
  return loadInput(statement, table, std::move(input), options);
}

std::int64_t loadArrow(Statement& statement, std::string_view table, ArrowArrayStream* rows,
                       const ArrowLoadOptions& options) {
  return loadInput(statement, table, ArrowInput(rows, "the stream"), options);
}

void registerArrow(Connection& connection, std::string_view name, ArrowArrayStream* rows) {
  registerRows(sessionFor(connection), name, {rows, std::string(name)},
               refusalToReopen(std::string(name)));
}

void registerArrow(Connection& connection, std::string_view name,
                   std::function<void(ArrowArrayStream*)> open) {
  const ArrowOpener opener = [open = std::move(open), name = std::string(name)] {
    ArrowArrayStream stream{};
    try {
      open(&stream);
    } catch (const SQLException&) {
      throw;
    } catch (const std::exception& error) {
      fail(ErrorCode::Io, "Cannot read {}: {}", name, error.what());
    }
    return ArrowInput(&stream, name);
  };
  registerRows(sessionFor(connection), name, opener(), opener);
}

void unregisterArrow(Connection& connection, std::string_view name) {
  Session& session = sessionFor(connection);
  session.suppliers().erase(storedNameOf(name, session.settings().dialect));
}

}  // namespace bennu
