#include "interfaces/server/session.h"

#include <absl/strings/str_replace.h>
#include <bennu/bennu.h>
#include <deque>

#include "interfaces/server/copy_streams.h"

namespace bennu::server {
namespace {

// Checks that a prepared statement or portal can be added. Only the unnamed one may be replaced.
template <typename Map>
void requireRoom(const Map& held, std::string_view name, std::string_view kind,
                 std::string_view duplicateState) {
  constexpr std::size_t maxHeld = 10'000;
  if (name.empty()) return;
  if (held.contains(name)) refuse(duplicateState, "There is a {} named {} already.", kind, name);
  if (held.size() >= maxHeld)
    refuse(states::pastLimit, "A connection may have {} {}s.", maxHeld, kind);
}

}  // namespace

Session::Session(Channel& channel, Interrupter& interrupter, Connection connection,
                 const Startup& startup, CancelKey key)
    : channel_(channel),
      interrupter_(interrupter),
      connection_(std::move(connection)),

      backend_(connection_, key.processId,
               [this](const std::optional<std::string>& name) { return deallocate(name); }),
      context_{connection_, [this] {
                 return interrupter_.isShuttingDown() || channel_.socket().hasPeerGone();
               }} {
  for (const auto& [name, value] : startup.settings) backend_.setInitial(name, value);
  MessageWriter(channel_.out(), 'K').number(key.processId).number(key.secret);
  endBatch();
}

void Session::run() {
  for (Message message = nextMessage(); message.type != 'X'; message = nextMessage()) {
    if (interrupter_.isShuttingDown()) throw Disconnected();
    if (message.type == 'S') {
      skipsToSync_ = false;
      endBatch();
    } else if ((message.type == 'Q' || message.type == 'F') && !skipsToSync_) {
      attempt([&] { handle(message); });
      endBatch();
    } else if (!skipsToSync_) {
      skipsToSync_ = !attempt([&] { handle(message); });
    }
    channel_.flushIfFull();
  }
}

Message Session::nextMessage() {
  if (!std::exchange(isBetweenBatches_, false)) return channel_.take();
  const std::chrono::milliseconds timeout = backend_.idleTimeout(/*isInTransaction=*/!isIdle());
  if (timeout.count() > 0) {
    channel_.flush();
    interrupter_.setIdleDeadline(Interrupter::Clock::now() + timeout);
  }
  try {
    if (interrupter_.isOutdated()) throw Disconnected();
    interrupter_.setIdle(true);
    const Message message = channel_.take();
    interrupter_.setIdle(false);
    if (timeout.count() > 0) interrupter_.setIdleDeadline(Interrupter::Clock::time_point::max());
    return message;
  } catch (const Disconnected&) {
    if (interrupter_.isOutdated())
      throw FatalError("57P01", "The server has been promoted. Connect again.");
    if (!interrupter_.isPastIdleDeadline()) throw;
    throw FatalError(isIdle() ? "57P05" : "25P03",
                     fmt::format("The session was idle for {} ms.", timeout.count()));
  }
}

void Session::handle(const Message& message) {
  switch (message.type) {
    case 'Q': return query(message.body);
    case 'F':
      refuse(states::notSupported,
             "The FunctionCall message, which large objects use, is not supported.");
    case 'P': return parse(Parse(message.body));
    case 'B': return bind(Bind(message.body));
    case 'E': return execute(Execute(message.body), /*describes=*/false);
    case 'H': return channel_.flush();
    case 'D': {
      const Target target(message.body);
      return target.isPortal ? describePortal(std::string(target.name))
                             : describeStatement(target.name);
    }
    case 'C': {
      const Target target(message.body);
      target.isPortal ? portals_.erase(std::string(target.name))
                      : statements_.erase(std::string(target.name));
      return reply('3');
    }
    // Ignore the remaining messages of a COPY that has failed.
    default: return;
  }
}

bool Session::attempt(const std::function<void()>& work) {
  std::optional<ClientError> failure;
  try {
    work();
    return true;
  } catch (const FatalError&) {
    throw;
  } catch (const ClientError& error) {
    failure = error;
  } catch (const SQLException& error) {
    failure.emplace(error);
  }
  if (interrupter_.isShuttingDown()) throw Disconnected();
  connection_.failStatementGroup();
  writeError(channel_.out(), "ERROR", *failure);
  return false;
}

void Session::endBatch() {
  attempt([&] { connection_.endStatementGroup(); });
  if (isIdle()) portals_.clear();
  for (const auto& [name, value] : backend_.takeChangedSettings())
    MessageWriter(channel_.out(), 'S').text(name).text(value);
  isBetweenBatches_ = true;
  const char whenNotIdle =
      connection_.getTransactionStatus() == TransactionStatus::Failed ? 'E' : 'T';
  MessageWriter(channel_.out(), 'Z').number(isIdle() ? 'I' : whenNotIdle);
}

void Session::query(std::string_view body) {
  FieldReader fields(body);
  const auto script = std::make_shared<const std::string>(fields.text());
  fields.requireEnd();
  statements_.erase("");
  portals_.erase("");
  // Nothing runs unless the whole script parses.
  std::deque<std::shared_ptr<Prepared>> statements;
  for (const ScriptStatement& statement : backend_.split(*script))
    statements.push_back(
        std::make_shared<Prepared>(context_, script, statement.sql, std::vector<Oid>()));
  if (statements.empty()) reply('I');
  for (const bool isAlone = statements.size() == 1; !statements.empty(); statements.pop_front()) {
    Portal portal{statements.front(), statements.front()->take()};
    runPortal(portal, INT64_MAX, isAlone, Description::OfAnyRows);
  }
}

void Session::parse(const Parse& parse) {
  requireRoom(statements_, parse.name, "prepared statement", "42P05");
  statements_.erase(std::string(parse.name));
  const auto script = std::make_shared<const std::string>(parse.sql);
  const std::vector<ScriptStatement> statements = backend_.split(*script);
  if (statements.size() > 1) refuse(states::syntax, "A prepared statement is one statement.");
  auto prepared = std::make_shared<Prepared>(
      context_, script, statements.empty() ? "" : statements.front().sql, parse.types);
  // The unnamed statement is about to be executed, which finds the same errors.
  if (!parse.name.empty()) prepared->describe();
  statements_.emplace(parse.name, std::move(prepared));
  reply('1');
}

void Session::bind(const Bind& bind) {
  requireRoom(portals_, bind.portal, "portal", "42P03");
  portals_.erase(std::string(bind.portal));
  Portal portal{.prepared = statementNamed(bind.statement), .formats = bind.resultFormats};
  portal.statement = portal.prepared->take();
  if (portal.statement) portal.prepared->bind(*portal.statement, bind);
  portals_.emplace(bind.portal, std::move(portal));
  reply('2');
}

void Session::describeColumns(const std::vector<protocol::Column>& columns,
                              const Formats& formats) {
  columns.empty() ? reply('n') : writeDescription(channel_.out(), columns, formats);
}

void Session::describeStatement(std::string_view name) {
  const protocol::Description& description = statementNamed(name)->describe();
  {
    MessageWriter message(channel_.out(), 't');
    message.number(static_cast<std::uint16_t>(description.parameters.size()));
    for (const Oid type : description.parameters) message.number(type);
  }
  describeColumns(description.columns, {});
}

void Session::describePortal(const std::string& name) {
  const auto found = portals_.find(name);
  if (found == portals_.end())
    return describeColumns(portalOfCursor(name, 1).prepared->describe().columns, {});
  const Portal& portal = found->second;
  // An Execute of this portal nearly always comes next, and yields the columns at no extra cost.
  if (const Message next = channel_.peek();
      !portal.hasRun && next.type == 'E' && Execute(next.body).portal == name)
    return execute(Execute(channel_.take().body), /*describes=*/true);
  describeColumns(portal.prepared->describe().columns, portal.formats);
}

void Session::execute(const Execute& execute, bool describes) {
  const auto found = portals_.find(execute.portal);
  if (found == portals_.end()) {
    Portal cursor = portalOfCursor(execute.portal, execute.maxRows);
    return runPortal(cursor, execute.maxRows, /*isAlone=*/false, Description::None);
  }
  Portal& portal = found->second;
  // A write must not be committed before its columns have been checked against those that the
  // client expects.
  const bool expectsColumns =
      portal.formats.codes().size() > 1 ||
      (portal.prepared->isDescribed() && !portal.prepared->describe().columns.empty());
  const bool mayCommit =
      !expectsColumns || !portal.statement || !protocol::changesRows(*portal.statement);
  // The client expects no answer until it sends another message, so waiting for that costs nothing.
  const bool isAlone = isIdle() && mayCommit && channel_.peek().type == 'S';
  runPortal(portal, execute.maxRows, isAlone, describes ? Description::Always : Description::None);
}

const std::shared_ptr<Prepared>& Session::statementNamed(std::string_view name) const {
  const auto found = statements_.find(name);
  if (found == statements_.end())
    refuse("26000", "There is no prepared statement named '{}'.", name);
  return found->second;
}

Portal Session::portalOfCursor(std::string_view name, std::int64_t maxRows) {
  if (name.empty()) refuse("34000", "There is no unnamed portal.");
  const auto sql = std::make_shared<const std::string>(
      fmt::format(R"(FETCH {} FROM "{}")", maxRows == INT64_MAX ? "ALL" : std::to_string(maxRows),
                  absl::StrReplaceAll(name, {{"\"", "\"\""}})));
  const auto prepared = std::make_shared<Prepared>(context_, sql, *sql, std::vector<Oid>());
  return {prepared, prepared->take()};
}

bool Session::deallocate(const std::optional<std::string>& name) {
  if (name) return statements_.erase(*name) > 0;
  statements_.clear();
  return true;
}

void Session::runPortal(Portal& portal, std::int64_t maxRows, bool isAlone,
                        Description description) try {
  if (!portal.statement) {
    if (description == Description::Always) reply('n');
    return reply('I');
  }
  const Interrupter::Running running(interrupter_, portal.statement.get());
  // A statement that is alone uses autocommit, so it is retried after a conflict and may be a bulk
  // commit.
  if (!isAlone || !isIdle()) connection_.beginStatementGroup();
  const bool hadFailed = connection_.getTransactionStatus() == TransactionStatus::Failed;
  const bool isFirst = !std::exchange(portal.hasRun, true);
  if (isFirst) {
    start(portal, description);
  } else if (hadFailed) {
    refuse("25P02", "An error has ended the transaction's work. Go on with ROLLBACK.");
  }

  std::int64_t count = isFirst ? portal.statement->getUpdateCount() : 0;
  if (portal.rows) {
    count = protocol::appendRows(channel_.out(), *portal.rows, portal.formats.codes(), maxRows,
                                 [this] { channel_.flushIfFull(); });
    if (count == maxRows) return reply('s');
    portal.rows.reset();
  }
  const std::string tag = protocol::commandTag(*portal.statement, count);
  MessageWriter(channel_.out(), 'C').text(hadFailed && tag == "COMMIT" ? "ROLLBACK" : tag);
} catch (const SQLException& error) {
  throw portal.prepared->toClientError(error);
}

void Session::start(Portal& portal, Description description) {
  PreparedStatement& statement = *portal.statement;
  CopyStreams copy(channel_, statement);
  try {
    if (statement.execute()) portal.rows = statement.getResultSet();
  } catch (const SQLException&) {
    copy.rethrowFailure();
    throw;
  }
  copy.finish();
  if (backend_.wantsWarnings()) {
    for (const std::string& warning : statement.getWarnings())
      writeError(channel_.out(), "WARNING", ClientError("01000", warning));
  }
  if (!portal.rows) {
    if (description == Description::Always) reply('n');
    return;
  }
  const std::vector<protocol::Column> columns = protocol::columnsOf(*portal.rows);
  // A client that is told the columns again can cope with a change, but PostgreSQL refuses it
  // anyway.
  if (description != Description::None && connection_.getDialect() == Dialect::Phoenix)
    portal.prepared->forgetDescription();
  portal.prepared->requireAsDescribed(columns);
  portal.formats.requireCount(columns.size());
  if (description != Description::None) writeDescription(channel_.out(), columns, portal.formats);
}

}  // namespace bennu::server
