#include "interfaces/server/session.h"

#include <absl/strings/ascii.h>
#include <bennu/bennu.h>

#include "interfaces/server/copy_streams.h"
#include "interfaces/server/value_reader.h"
#include "interfaces/server/value_writer.h"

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

      commands_(connection_, channel.out()),
      context_{
          connection_,
          commands_,
          {startup.user, startup.database.empty() ? startup.user : startup.database, key.processId},
          [this] { return interrupter_.isShuttingDown() || channel_.socket().hasPeerGone(); }} {
  commands_.start(startup.settings);
  MessageWriter(channel_.out(), 'K').number(key.processId).number(key.secret);
  endBatch();
}

void Session::run() {
  for (Message message = channel_.take(); message.type != 'X'; message = channel_.take()) {
    if (interrupter_.isShuttingDown()) throw Disconnected();
    if (message.type == 'S') {
      skipsToSync_ = false;
      endBatch();
    } else if (message.type == 'Q' && !skipsToSync_) {
      attempt([&] { query(message.body); });
      endBatch();
    } else if (!skipsToSync_) {
      skipsToSync_ = !attempt([&] { handle(message); });
    }
    channel_.flushIfFull();
  }
}

void Session::handle(const Message& message) {
  switch (message.type) {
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
  std::vector<std::vector<Token>> statements = splitStatements(*script);
  if (statements.empty()) reply('I');
  for (std::vector<Token>& tokens : statements) {
    Portal portal{
        std::make_shared<Prepared>(context_, script, std::move(tokens), std::vector<Oid>())};
    portal.statement = portal.prepared->take();
    runPortal(portal, INT64_MAX, statements.size() == 1, Description::OfAnyRows);
  }
}

void Session::parse(const Parse& parse) {
  requireRoom(statements_, parse.name, "prepared statement", "42P05");
  statements_.erase(std::string(parse.name));
  const auto script = std::make_shared<const std::string>(parse.sql);
  std::vector<std::vector<Token>> statements = splitStatements(*script);
  if (statements.size() > 1) refuse(states::syntax, "A prepared statement is one statement.");
  statements.resize(1);
  statements_.emplace(
      parse.name,
      std::make_shared<Prepared>(context_, script, std::move(statements.front()), parse.types));
  reply('1');
}

void Session::bind(const Bind& bind) {
  requireRoom(portals_, bind.portal, "portal", "42P03");
  portals_.erase(std::string(bind.portal));
  Portal portal{.prepared = statementNamed(bind.statement), .formats = bind.resultFormats};
  const std::vector<Oid>& types = portal.prepared->parameterTypes();
  if (bind.values.size() != types.size())
    refuse(states::protocolViolation, "The statement takes {} binds, and was given {}.",
           types.size(), bind.values.size());
  portal.statement = portal.prepared->take();
  if (portal.statement) bindValues(portal, bind);
  portals_.emplace(bind.portal, std::move(portal));
  reply('2');
}

void Session::bindValues(Portal& portal, const Bind& bind) {
  const std::vector<Oid>& types = portal.prepared->parameterTypes();
  const Translation& translation = *portal.prepared->translation();
  std::vector<int> nulls;
  for (std::size_t i = 0; i < translation.bindCount(); ++i) {
    const std::optional<std::string_view>& bytes = bind.values[i];
    const int index = static_cast<int>(i) + 1;
    if (bytes) {
      bindValue(*portal.statement, index,
                readValue(*bytes, types[i], bind.valueFormats.isBinary(i)));
    } else {
      nulls.push_back(index);
    }
  }
  // The engine's NULL has no type, but the client may reuse this execution's column types for later
  // executions. So the columns are described with sample values in place of the NULLs.
  if (!nulls.empty() && translation.onlyReads()) {
    for (const int index : nulls) bindValue(*portal.statement, index, sampleOf(types[index - 1]));
    try {
      portal.columns = columnsOf(portal.statement->getMetaData());
    } catch (const SQLException&) {  // NOLINT(bugprone-empty-catch)
      // A NULL may be valid where no other value of its type is.
    }
  }
  for (const int index : nulls) portal.statement->setNull(index);
}

void Session::describeStatement(std::string_view name) {
  Prepared& prepared = *statementNamed(name);
  const std::vector<Oid>& types = prepared.parameterTypes();
  std::vector<WireColumn> columns;
  if (const std::shared_ptr<PreparedStatement> statement = prepared.take()) {
    for (std::size_t i = 0; i < prepared.translation()->bindCount(); ++i)
      bindValue(*statement, static_cast<int>(i) + 1, sampleOf(types[i]));
    columns = prepared.describe(*statement);
  }
  {
    MessageWriter message(channel_.out(), 't');
    message.number(static_cast<std::uint16_t>(types.size()));
    for (const Oid type : types) message.number(type);
  }
  writeDescription(channel_.out(), columns, {});
}

void Session::describePortal(const std::string& name) {
  Portal& portal = portalNamed(name);
  // An Execute of this portal nearly always comes next, and yields the columns at no extra cost.
  if (const Message next = channel_.peek(); next.type == 'E' && Execute(next.body).portal == name)
    return execute(Execute(channel_.take().body), /*describes=*/true);
  if (portal.statement && !portal.hasRun) {
    if (portal.columns.empty()) portal.columns = portal.prepared->describe(*portal.statement);
    portal.prepared->described = portal.columns;
  }
  writeDescription(channel_.out(), portal.columns, portal.formats);
}

void Session::execute(const Execute& execute, bool describes) {
  Portal& portal = portalNamed(execute.portal);
  // The client expects no answer until it sends another message, so waiting for that costs nothing.
  const bool isAlone = isIdle() && channel_.peek().type == 'S';
  runPortal(portal, execute.maxRows, isAlone, describes ? Description::Always : Description::None);
}

const std::shared_ptr<Prepared>& Session::statementNamed(std::string_view name) const {
  const auto found = statements_.find(name);
  if (found == statements_.end())
    refuse("26000", "There is no prepared statement named '{}'.", name);
  return found->second;
}

Portal& Session::portalNamed(std::string_view name) {
  const auto found = portals_.find(name);
  if (found == portals_.end()) refuse("34000", "There is no portal named '{}'.", name);
  return found->second;
}

void Session::runPortal(Portal& portal, std::int64_t maxRows, bool isAlone,
                        Description description) try {
  Prepared& prepared = *portal.prepared;
  std::string& out = channel_.out();
  if (!portal.statement) {
    if (description == Description::Always) reply('n');
    if (prepared.tokens().empty()) return reply('I');
    const std::string tag = runCommand(prepared.tokens());
    MessageWriter(out, 'C').text(tag);
    return;
  }

  const Interrupter::Running running(interrupter_, portal.statement.get());
  // A statement that is alone uses autocommit, so it is retried after a conflict and may be a bulk
  // commit.
  if (!isAlone || !isIdle()) connection_.beginStatementGroup();
  const bool hadFailed = connection_.getTransactionStatus() == TransactionStatus::Failed;
  const bool isFirst = !std::exchange(portal.hasRun, true);
  if (isFirst && description != Description::None) prepared.described.reset();
  if (isFirst) start(portal);

  if (description == Description::Always || (description == Description::OfAnyRows && portal.rows))
    writeDescription(out, portal.columns, portal.formats);

  std::int64_t count = isFirst && !portal.rows ? portal.statement->getUpdateCount() : 0;
  for (; portal.rows && count < maxRows && portal.rows->next(); ++count) {
    writeRow(out, *portal.rows, portal.columns, portal.formats);
    channel_.flushIfFull();
  }
  if (portal.rows && count == maxRows) return reply('s');
  portal.rows.reset();
  const std::string tag = prepared.translation()->tag(count);
  MessageWriter(out, 'C').text(hadFailed && tag == "COMMIT" ? "ROLLBACK" : tag);
} catch (const SQLException& error) {
  throw portal.prepared->toClientError(error);
}

std::string Session::runCommand(std::span<const Token> tokens) {
  std::string tag = commands_.run(tokens);
  const Token& last = tokens.back();
  if (tag == "DEALLOCATE ALL" || tag == "DISCARD ALL") statements_.clear();
  if (tag == "DEALLOCATE") {
    const std::string name =
        last.kind == Token::Kind::Word ? absl::AsciiStrToLower(last.text) : last.value();
    std::ignore = statementNamed(name);
    statements_.erase(name);
  }
  return tag;
}

void Session::start(Portal& portal) {
  PreparedStatement& statement = *portal.statement;
  Prepared& prepared = *portal.prepared;
  statement.setQueryTimeout(commands_.timeout());
  // Check the columns of a write first, because a mismatch must be rejected before the write
  // commits.
  const bool hasColumns =
      (prepared.described && !prepared.described->empty()) || portal.formats.isForEach();
  if (hasColumns && !prepared.translation()->onlyReads()) {
    const ResultSetMetaData columns = statement.getMetaData();
    prepared.requireAsDescribed(columns);
    if (columns.getColumnCount() > 0) portal.formats.requireCount(columns.getColumnCount());
  }
  if (const std::optional<CopyCommand>& copy = portal.prepared->translation()->copy()) {
    runCopy(statement, *copy);
  } else if (statement.execute()) {
    portal.rows = statement.getResultSet();
    const ResultSetMetaData columns = portal.rows->getMetaData();
    prepared.requireAsDescribed(columns);
    if (!prepared.described)
      prepared.described = std::ssize(portal.columns) == columns.getColumnCount()
                               ? portal.columns
                               : columnsOf(columns);
    portal.columns = *prepared.described;
    portal.formats.requireCount(portal.columns.size());
  }
  for (const std::string& warning : statement.getWarnings())
    writeError(channel_.out(), "WARNING", ClientError("01000", warning));
}

void Session::runCopy(PreparedStatement& statement, const CopyCommand& command) {
  CopyIn in(channel_);
  CopyOut out(channel_, command);
  // Each execution sets these callbacks again, so they are never called after this function
  // returns.
  statement.setCopyInput([&](std::span<char> buffer) { return in.read(buffer); });
  statement.setCopyOutput([&](std::string_view bytes) { out.write(bytes); });
  try {
    statement.executeUpdate();
  } catch (const SQLException&) {
    in.rethrowFailure();
    throw;
  }
  if (!command.isLoad) out.finish();
}

}  // namespace bennu::server
