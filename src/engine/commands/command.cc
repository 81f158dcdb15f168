#include "engine/commands/command.h"

#include <absl/cleanup/cleanup.h>

#include <ranges>

#include "base/common/overloaded.h"
#include "engine/admin/admin.h"
#include "engine/admin/check.h"
#include "engine/admin/describe.h"
#include "engine/admin/show.h"
#include "engine/commands/session_commands.h"
#include "engine/commands/transaction_commands.h"
#include "engine/ddl/ddl.h"
#include "engine/ddl/view_columns.h"
#include "engine/pipelines/pipeline_statements.h"
#include "engine/statement/command_context.h"
#include "sql/parser/parser.h"

namespace bennu {
namespace {

constexpr std::size_t maxCompiledForms = 4;

bool returnsRows(const ast::DataStatement& statement) {
  return std::visit(Overloaded{[](const ast::Query&) { return true; },
                               [](const auto& write) { return !write.returning.empty(); }},
                    statement);
}

template <typename Kind, typename... Kinds>
constexpr bool isOneOf = (std::same_as<Kind, Kinds> || ...);

}  // namespace

Command::Command(Session& session, Cursors& cursors, std::string_view sql, Syntax syntax)
    : session_(session), cursors_(cursors) {
  const auto started = StatementTrace::Clock::now();
  statement_ = parseStatement(sql, syntax);
  isExecute_ = std::holds_alternative<ast::Execute>(statement_.node);
  times_.parsing = StatementTrace::Clock::now() - started;
  sql_ = parsedSql_ = std::make_shared<const std::string>(sql);
  const ast::DataStatement* data = dataStatement();
  returnsRows_ = std::holds_alternative<ast::Explain>(statement_.node) ||
                 std::holds_alternative<ast::Check>(statement_.node) ||
                 std::holds_alternative<ast::Show>(statement_.node) ||
                 std::holds_alternative<ast::ShowSetting>(statement_.node) ||
                 std::holds_alternative<ast::Describe>(statement_.node) || fetch() ||
                 (data && bennu::returnsRows(*data));
}

void Command::standFor(std::string_view sql, std::vector<TypedValue> literals) {
  sql_ = std::make_shared<const std::string>(sql);
  literals_ = std::move(literals);
}

bool Command::suitsAnyLiterals() try {
  if (!suitsAnyLiterals_) {
    const ast::DataStatement* data = dataStatement();
    const auto* insert = data ? std::get_if<ast::Insert>(data) : nullptr;
    const bool isLookup =
        data && compiledFor(*session_.transaction().version(), literals_).readsOneRow();
    suitsAnyLiterals_ = isLookup || (insert && !insert->query);
  }
  return *suitsAnyLiterals_;
} catch (const SQLException&) {
  return false;
}

const ast::DataStatement* Command::dataStatement() const {
  if (const auto* explain = std::get_if<ast::Explain>(&statement_.node)) return &explain->statement;
  return std::get_if<ast::DataStatement>(&statement_.node);
}

const ast::CursorStatement* Command::fetch() const {
  const auto* cursor = std::get_if<ast::CursorStatement>(&statement_.node);
  return cursor && cursor->action == ast::CursorStatement::Action::Fetch ? cursor : nullptr;
}

bool Command::analyzes() const {
  const auto* explain = std::get_if<ast::Explain>(&statement_.node);
  return explain && explain->analyzes;
}

bool Command::isWrite() const {
  const auto* data =
      analyzes() ? dataStatement() : std::get_if<ast::DataStatement>(&statement_.node);
  return data && !std::holds_alternative<ast::Query>(*data);
}

Command& Command::executed() const {
  const std::string& sql =
      findNamedStatement(session_, std::get<ast::Execute>(statement_.node).name).sql;
  if (!executed_ || executed_->sql() != sql)
    executed_ = std::make_unique<Command>(session_, cursors_, sql, session_.settings().dialect);
  return *executed_;
}

bool Command::explainsAsPostgres() const {
  const auto* explain = std::get_if<ast::Explain>(&statement_.node);
  return explain && (explain->isJson || session_.isPostgres());
}

std::string Command::tag(std::int64_t rows) const {
  constexpr auto counted =
      std::to_array<std::string_view>({"SELECT", "UPDATE", "DELETE", "COPY", "FETCH", "MOVE"});
  if (isExecute_ && executed_) return executed_->tag(rows);
  const auto* create = std::get_if<ast::CreateTable>(&statement_.node);
  const std::string& name = create && create->query ? "SELECT" : statement_.tag;
  if (name == "INSERT") return fmt::format("INSERT 0 {}", rows);
  return std::ranges::count(counted, name) > 0 ? fmt::format("{} {}", name, rows) : name;
}

void Command::discard(const CommandContext& context, const ast::Discard& discard) {
  using enum ast::Discard::Subject;
  if (discard.subject == Nothing) return;
  session_.block().define(context.cancellation, /*onlyAdds=*/false,
                          [&](bool /*isImmediate*/) { dropTemporaryTables(context); });
  if (discard.subject != All) return;
  cursors_.execute(context, {.action = ast::CursorStatement::Action::CloseAll}, stored_);
  execute(context, ast::Deallocate());
  session_.resetSettings();
  session_.unlockAll();
}

StatementKind Command::kind() const {
  const auto* copy = std::get_if<ast::Copy>(&statement_.node);
  if (isWrite() || (copy && copy->isLoad)) return StatementKind::Write;
  return copy || dataStatement() || fetch() ? StatementKind::Query : StatementKind::Other;
}

Command::Description Command::describe(std::span<const TypedValue> binds) const {
  if (hasLiterals()) binds = literals_;
  cursors_.closeEnded();
  if (isExecute_) {
    std::vector<TypedValue> arguments;
    for (const DataType& type :
         findNamedStatement(session_, std::get<ast::Execute>(statement_.node).name).parameters)
      arguments.push_back({type});
    return {executed().describe(arguments).columns, typesOf(binds)};
  }
  const CatalogVersionPtr version = session_.transaction().version();
  BindContext context = session_.bindContext(
      version->catalog, binds.empty() ? std::vector<DataType>(parameterCount()) : typesOf(binds));
  context.mayLockRows = true;
  Description description;
  if (dataStatement())
    description.columns = resultColumnsOf(bindStatement(context, *dataStatement()));
  if (std::holds_alternative<ast::Explain>(statement_.node))
    description.columns = explainColumns(analyzes());
  if (explainsAsPostgres())
    description.columns = postgresPlanColumns(std::get<ast::Explain>(statement_.node).isJson);
  if (const auto* show = std::get_if<ast::ShowSetting>(&statement_.node))
    description.columns = settingColumns(*show);
  if (const auto* cursor = std::get_if<ast::CursorStatement>(&statement_.node);
      cursor && !cursor->query.empty() && parameterCount() > 0)
    return {{},
            Command(session_, cursors_, cursor->query, session_.settings().dialect)
                .describe(binds)
                .parameters};
  if (std::holds_alternative<ast::Check>(statement_.node)) description.columns = checkColumns();
  if (const auto* show = std::get_if<ast::Show>(&statement_.node))
    description.columns = showColumns(*show);
  if (const auto* described = std::get_if<ast::Describe>(&statement_.node))
    description.columns = describeColumnsOf(session_, *described);
  if (fetch()) description.columns = cursors_.columnsOf(fetch()->name);
  if (!hasLiterals()) description.parameters = context.expectedTypes;
  return description;
}

CompiledStatement& Command::compiledFor(const CatalogVersion& version,
                                        std::span<const TypedValue> binds) {
  if (!compiled_.empty() && !compiled_.back()->isCurrent(version)) compiled_.clear();
  for (const std::unique_ptr<CompiledStatement>& compiled : std::views::reverse(compiled_)) {
    if (!compiled->suits(binds)) continue;
    session_.activity().counters().planHits.add();
    return *compiled;
  }
  session_.activity().counters().planMisses.add();
  const absl::Cleanup addTime = [&, started = StatementTrace::Clock::now()] {
    times_.planning += StatementTrace::Clock::now() - started;
  };
  // A NULL keeps the type that its parameter had before, so that NULLs do not multiply the plans.
  std::vector<DataType> types = typesOf(binds);
  if (!compiled_.empty()) {
    for (std::size_t i = 0; i < types.size(); ++i) {
      if (types[i].isNull()) types[i] = compiled_.back()->parameterTypes()[i];
    }
  }
  const auto compile = [&](std::vector<DataType> parameterTypes) {
    BindContext context = session_.bindContext(version.catalog, std::move(parameterTypes));
    context.mayLockRows = true;
    BoundStatement bound = bindStatement(context, *dataStatement());
    compiled_.push_back(std::make_unique<CompiledStatement>(session_, version, context,
                                                            std::move(bound), analyzes()));
  };
  try {
    compile(types);
  } catch (const SQLException&) {
    if (types == typesOf(binds)) throw;
    compile(typesOf(binds));
  }
  if (compiled_.size() > maxCompiledForms) compiled_.erase(compiled_.begin());
  return *compiled_.back();
}

bool Command::mayNeedSnapshot() const {
  return compiled_.empty() || compiled_.back()->needsSnapshot();
}

CompiledStatement& Command::prepareRun(std::span<const TypedValue> binds,
                                       const Cancellation& cancellation) {
  // Only the plan knows whether it needs a snapshot, but the plan must match the snapshot's catalog
  // version. So this guesses, and tries again if the guess was wrong.
  for (bool needsSnapshot = mayNeedSnapshot();; needsSnapshot = true) {
    ReadPoint point = session_.transaction().readPoint(needsSnapshot);
    CompiledStatement& compiled = compiledFor(*point.version, binds);
    if (compiled.needsSnapshot() && !point.snapshot) continue;
    if (const Table* table = compiled.tableLackingDynamicColumns(); table && isWrite()) {
      enableDynamicColumns(session_, table->id);
      continue;
    }
    compiled.prepareRun(std::move(point), binds, cancellation);
    return compiled;
  }
}

Outcome Command::runQuery(std::span<const TypedValue> binds, const Cancellation& cancellation) {
  // A point lookup skips admission control, which would cost about as much as the lookup itself.
  std::optional<AdmissionControl::Ticket> ticket;
  if (mayNeedSnapshot()) ticket.emplace(session_.engine().admissionControl());
  return prepareRun(binds, cancellation).runQuery();
}

// A query that locks rows is run as a write is, because it may wait, restart or conflict.
Outcome Command::runWrite(std::span<const TypedValue> binds, const Cancellation& cancellation) {
  session_.requireWritable();
  Outcome outcome;
  const std::int64_t staleRows = session_.block().write(cancellation, /*isAlone=*/true, [&] {
    session_.transaction().runStatement([&] {
      CompiledStatement& compiled = prepareRun(binds, cancellation);
      if (analyzes()) {
        outcome = compiled.analyze();
      } else {
        outcome = isWrite() ? compiled.runWrite(compiled.point()) : compiled.runQuery();
      }
    });
  });
  if (!analyzes()) outcome.count -= staleRows;
  return outcome;
}

template <typename Node>
void Command::runRead(const Node& node, const CommandContext& context, const CopyStreams& streams) {
  const auto& [session, binds, cancellation, outcome, isImmediate] = context;
  if constexpr (std::same_as<Node, ast::DataStatement>) {
    outcome = runQuery(binds, cancellation);
  } else if constexpr (std::same_as<Node, ast::Explain>) {
    CompiledStatement& compiled = prepareRun(binds, cancellation);
    outcome = node.analyzes ? compiled.analyze() : compiled.explain();
  } else if constexpr (std::same_as<Node, ast::CursorStatement>) {
    cursors_.execute(context, node, stored_);
    if (fetch()) outcome = {.result = &*stored_, .count = -1};
  } else if constexpr (std::same_as<Node, ast::Check>) {
    if (!node.table) context.requireDefaultPrivileges({}, "CHECK DATABASE");
    runCheck(context, node, stored_.emplace(checkColumns()).rows());
    outcome = {.result = &*stored_, .count = -1};
  } else if constexpr (std::same_as<Node, ast::Show>) {
    outcome = {.result = &stored_.emplace(runShow(context, node)), .count = -1};
  } else if constexpr (std::same_as<Node, ast::Describe>) {
    outcome = {.result = &stored_.emplace(runDescribe(context, node)), .count = -1};
  } else if constexpr (std::same_as<Node, ast::ShowSetting>) {
    showSetting(session, node, stored_.emplace(settingColumns(node)).rows());
    outcome = {.result = &*stored_, .count = -1};
  } else if constexpr (std::same_as<Node, ast::Copy>) {
    runCopy(context, node, streams);
  } else {
    execute(context, node);
  }
}

Outcome Command::run(std::span<const TypedValue> binds, const Cancellation& cancellation,
                     const CopyStreams& streams) {
  cursors_.closeEnded();
  session_.beginStatement();
  Outcome outcome = runStatement(hasLiterals() ? literals_ : binds, cancellation, streams);
  if (explainsAsPostgres())
    outcome.result = &stored_.emplace(asPostgresPlan(
        *outcome.result, analyzes(), std::get<ast::Explain>(statement_.node).isJson));
  cursors_.closeEnded();
  return outcome;
}

Outcome Command::runStatement(std::span<const TypedValue> binds, const Cancellation& cancellation,
                              const CopyStreams& streams) {
  const bool isOnlyExplained = std::holds_alternative<ast::Explain>(statement_.node) && !analyzes();
  if (isWrite() || (statement_.locksRows && dataStatement() && !isOnlyExplained))
    return runWrite(binds, cancellation);
  Outcome outcome;
  CommandContext context{session_, binds, cancellation, outcome};
  TransactionBlock& block = session_.block();
  if (const auto* copy = std::get_if<ast::Copy>(&statement_.node); copy && copy->isLoad) {
    runCopy(context, *copy, streams);
    return outcome;
  }
  const auto dispatch = [&]<typename Node>(const Node& node) {
    if constexpr (isOneOf<Node, ast::TransactionControl, ast::SetConstraints, ast::Setting,
                          ast::UseSchema, ast::LockTables>) {
      execute(context, node);
    } else if constexpr (std::same_as<Node, ast::Execute>) {
      Command& prepared = executed();
      outcome = prepared.run(argumentsOf(context, node, prepared.parameterCount()), cancellation);
    } else if constexpr (std::same_as<Node, ast::Discard>) {
      discard(context, node);
    } else if constexpr (isOneOf<Node, ast::DataStatement, ast::Explain, ast::CursorStatement,
                                 ast::Check, ast::Show, ast::Copy, ast::UpdateStatistics,
                                 ast::Backup, ast::Vacuum, ast::ShowSetting, ast::Describe,
                                 ast::Prepare, ast::Deallocate>) {
      block.read(cancellation, [&] { this->runRead(node, context, streams); });
    } else {
      block.define(cancellation, onlyAdds(statement_.node), [&](bool isImmediate) {
        outcome = {};
        context.isImmediate = isImmediate;
        execute(context, node);
      });
    }
  };
  std::visit(dispatch, statement_.node);
  return outcome;
}

}  // namespace bennu
