// Copies an ANTLR parse tree, which lives only as long as its parser, into the AST.
#pragma once

#include <SqlParser.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "sql/parser/ast.h"
#include "sql/parser/token_stream.h"

namespace bennu::parsing {

using Rule = grammar::SqlParser;

template <typename... Items>
std::vector<ast::Expression> listOf(Items... items) {
  std::vector<ast::Expression> list;
  list.reserve(sizeof...(items));
  (list.push_back(std::move(items)), ...);
  return list;
}

inline ast::Expression makeLiteral(TypedValue value, Position at) {
  return {.node = ast::Literal{std::move(value)}, .position = at};
}

inline ast::Expression makeText(std::string_view text, Position at) {
  return makeLiteral({TypeId::Varchar, Value(text)}, at);
}

inline ast::Expression makeInteger(std::int64_t value, Position at) {
  return makeLiteral(
      {std::in_range<std::int32_t>(value) ? TypeId::Integer : TypeId::BigInt, Value(value)}, at);
}

// Has an overload of build() for each grammar rule. They are defined in the *_builder.cc files, one
// for each part of the grammar.
class AstBuilder {
 public:
  explicit AstBuilder(TokenStream& tokens) : tokens_(tokens) {}

  ast::Statement::Node build(Rule::StatementContext* rule);
  ast::Expression build(Rule::LoneExpressionContext* rule) { return build(rule->expression()); }
  ast::ColumnName build(Rule::ColumnNameContext* rule);
  ast::TableName build(Rule::TableNameContext* rule);
  DataType build(Rule::TypeContext* rule);

  // Returns what PostgreSQL calls this kind of statement.
  [[nodiscard]] std::string tagOf(Rule::StatementContext* rule);
  // Returns whether anything that has been built has FOR UPDATE or FOR SHARE.
  [[nodiscard]] bool hasLocking() const { return hasLocking_; }

 private:
  // Builds each rule of a list. Callers fetch the whole list, because an accessor such as
  // rule->item(i) rescans the children on every call.
  template <typename Context>
  auto buildAll(const std::vector<Context*>& rules) {
    std::vector<decltype(build(rules.front()))> nodes;
    nodes.reserve(rules.size());
    for (Context* rule : rules) nodes.push_back(build(rule));
    return nodes;
  }

  template <typename Context>
  auto buildIfPresent(Context* rule) {
    return rule ? std::optional(build(rule)) : std::nullopt;
  }

  // Builds an optional rule, or returns an empty result (usually a list) if the rule is absent.
  template <typename Context>
  auto buildOrEmpty(Context* rule) {
    return rule ? build(rule) : decltype(build(rule))();
  }

  ast::Name nameOf(const antlr4::Token* token);
  ast::Name build(Rule::NameContext* rule);
  std::string build(Rule::AliasContext* rule);
  ast::Name buildSchemaName(const antlr4::Token* token);
  std::vector<std::string> buildQualifiers(std::span<Rule::NameContext* const> parts);
  void checkCollation(Rule::CollationContext* rule);
  std::vector<ast::ColumnName> build(Rule::ColumnListContext* rule);

  std::vector<ast::Expression> build(Rule::ExpressionListContext* rule);
  ast::Expression build(Rule::ExpressionContext* rule);
  ast::Expression build(Rule::ConditionContext* rule);
  ast::Expression buildTest(ast::Expression subject, Rule::TestContext* rule);
  ast::Expression buildOperator(const antlr4::Token* token, ast::Expression left,
                                ast::Expression right);
  ast::Expression buildPostfix(ast::Expression operand, Rule::PostfixContext* rule);
  // Builds a test of whether `match` is TRUE for any of the patterns in an array.
  ast::Expression buildAnyMatch(ast::Expression patterns,
                                const std::function<ast::Expression(ast::Expression)>& match);
  void takeFromFor(Rule::FromForContext* rule, ast::Call& call,
                   std::vector<ast::Expression>& arguments);
  std::vector<ast::Expression> buildNamedArguments(Rule::NamedArgumentsContext* rule,
                                                   std::string_view function);
  ast::Call callNamed(Rule::TableNameContext* rule);
  ast::Expression buildTypedLiteral(Rule::TypedLiteralContext* rule);
  ast::Expression build(Rule::ValueContext* rule);
  ast::Expression build(Rule::OperandContext* rule);
  ast::Expression build(Rule::TermContext* rule);
  ast::Expression buildToken(const antlr4::Token* token);
  ast::Expression buildCase(Rule::CaseTermContext* rule);
  ast::Expression buildInterval(Rule::IntervalContext* rule);
  ast::Expression buildCall(Rule::CallContext* rule);
  ast::Expression buildTrim(Rule::TrimContext* rule);
  ast::Expression buildQuantified(ast::Expression subject, Rule::TestContext* rule);
  std::vector<ast::Name> build(Rule::NameListContext* rule);

  ast::DataStatement build(Rule::DataStatementContext* rule);
  ast::Query build(Rule::QueryContext* rule);
  ast::Query build(Rule::SelectContext* rule);
  ast::QueryPtr buildShared(Rule::QueryContext* rule);
  ast::Query buildBody(Rule::QueryContext* rule);
  ast::Query build(Rule::QueryTermContext* rule);
  ast::CommonTable build(Rule::CommonTableContext* rule);
  static ast::SetOperator build(Rule::SetOperatorContext* rule);
  ast::Source build(Rule::SourceListContext* rule);
  ast::Source build(Rule::JoinChainContext* rule);
  ast::Source build(Rule::SourceContext* rule);
  void addWith(Rule::WithContext* rule, ast::Query& query);
  ast::Explain build(Rule::ExplainContext* rule);
  ast::Statement::Node build(Rule::PreparedContext* rule);
  ast::Copy::Option build(Rule::CopyOptionContext* rule);
  void addMotion(Rule::CursorStatementContext* rule, ast::CursorStatement& cursor);
  static ast::Name build(Rule::SettingNameContext* rule);
  ast::Setting build(Rule::SettingContext* rule);
  ast::Discard build(Rule::DiscardContext* rule);
  ast::LockTables build(Rule::LockTablesContext* rule);
  ast::Statement::Node build(Rule::RenameContext* rule);
  ast::Comment build(Rule::CommentContext* rule);
  ast::ChangePrivileges build(Rule::GrantContext* rule);
  ast::Object buildObject(Rule::TableNameContext* rule, const antlr4::Token* kind);
  ast::Join build(Rule::JoinContext* rule);
  ast::DynamicColumn build(Rule::DynamicColumnContext* rule);
  ast::Window build(Rule::WindowContext* rule);
  ast::FrameBound build(Rule::FrameEdgeContext* rule);

  ast::Window buildNamedWindow(Rule::NameContext* name);
  ast::CursorStatement build(Rule::CursorStatementContext* rule);
  ast::SelectItem build(Rule::SelectItemContext* rule);
  std::vector<ast::SelectItem> build(Rule::ReturningContext* rule);
  ast::TableReference build(Rule::TableReferenceContext* rule);
  ast::Expression build(Rule::WhereContext* rule);
  std::vector<ast::GroupKey> buildGroupKeys(Rule::GroupKeysContext* rule);
  ast::SortKey build(Rule::SortKeyContext* rule);
  std::vector<ast::SortKey> build(Rule::OrderByContext* rule);
  ast::Expression build(Rule::LimitContext* rule);
  ast::Locking build(Rule::LockingContext* rule);
  ast::Copy build(Rule::CopyContext* rule);
  ast::Insert build(Rule::InsertContext* rule);
  ast::ValuesRow build(Rule::ValuesRowContext* rule);
  std::vector<ast::Assignment> buildAssignments(const std::vector<Rule::AssignmentContext*>& rules);
  ast::OnDuplicate build(Rule::OnDuplicateContext* rule);
  ast::OnConflict build(Rule::OnConflictContext* rule);
  template <typename Context>
  ast::Query buildTargetRows(Context* rule);

  ast::Statement::Node build(Rule::TransactionControlContext* rule);
  static void addModes(Rule::TransactionModesContext* rule, ast::TransactionControl& control);

  ast::Constraint build(Rule::TableConstraintContext* rule);
  // Builds a constraint of a table or of a column, apart from its columns.
  template <typename Context>
  ast::Constraint buildConstraint(Context* rule);
  void addColumnConstraint(Rule::ColumnOptionContext* rule, ast::ColumnDefinition& column);
  ast::Identity build(Rule::IdentityContext* rule);
  ast::AlterTable build(Rule::AlterTableContext* rule);
  ast::AlterTable::Action buildAction(Rule::AlterActionContext* rule, const ast::TableName& table);
  ast::AlterColumn buildColumnChange(Rule::AlterActionContext* rule);

  ast::CreateTable build(Rule::CreateTableContext* rule);
  ast::CreateView build(Rule::CreateViewContext* rule);
  void buildElements(Rule::TableElementsContext* rule, std::vector<ast::ColumnDefinition>& columns,
                     std::vector<ast::PrimaryKey>& keys, std::vector<ast::Constraint>& constraints);
  ast::AlterTarget build(Rule::AlterContext* rule);
  ast::ColumnDefinition build(Rule::ColumnDefinitionContext* rule);
  ast::PrimaryKey build(Rule::PrimaryKeyContext* rule);
  ast::KeyColumn build(Rule::KeyColumnContext* rule);
  ast::Property build(Rule::PropertyContext* rule);
  std::vector<ast::Property> build(Rule::PropertiesContext* rule);
  std::vector<ast::Expression> build(Rule::SplitPointsContext* rule);
  ast::AddColumns build(Rule::AddColumnsContext* rule);
  ast::CreateIndex build(Rule::CreateIndexContext* rule);
  ast::IndexKey build(Rule::IndexKeyContext* rule);
  ast::IndexReference build(Rule::IndexReferenceContext* rule);
  ast::AlterIndex build(Rule::AlterIndexContext* rule);
  ast::Statement::Node buildDefinition(Rule::StatementContext* rule);
  ast::CreateSequence build(Rule::CreateSequenceContext* rule);
  ast::SequenceOptions buildOptions(const std::vector<Rule::SequenceOptionContext*>& rules);
  ast::CreateFunction build(Rule::CreateFunctionContext* rule);
  ast::Parameter build(Rule::ParameterContext* rule);
  ast::Statement::Node build(Rule::ShowContext* rule);
  ast::CreatePipeline build(Rule::CreatePipelineContext* rule);
  ast::AlterPipeline build(Rule::AlterPipelineContext* rule);
  ast::Statement::Node buildOtherDefinition(Rule::StatementContext* rule);

  void addStorage(Rule::StorageClauseContext* rule, ast::Storage& storage);
  ast::Range build(Rule::RangeContext* rule);
  ast::AlterRange build(Rule::AlterRangeContext* rule);
  std::vector<ast::PartitionValue> build(Rule::PartitionValuesContext* rule);

  // Throws LimitExceeded if the expression is too deep.
  ast::Expression makeNode(ast::Expression::Node node, std::vector<ast::Expression> arguments,
                           Position at);
  // Returns a `connective` node over `terms`, or the term itself if there is only one.
  ast::Expression joined(ast::Expression::Node connective, std::vector<ast::Expression> terms);
  // Calls `buildWhole`, and makes the depth of its result include the parts that are not among its
  // arguments: a subquery, a window or a filter.
  template <typename Build>
  ast::Expression withNestedDepth(Build buildWhole) {
    const int deepestBefore = std::exchange(deepest_, 0);
    ast::Expression whole = buildWhole();
    whole.depth = std::max(whole.depth, deepest_);
    deepest_ = std::max(deepest_, deepestBefore);
    return whole;
  }

  [[nodiscard]] bool isPostgres() const { return tokens_.syntax().isPostgres(); }
  [[nodiscard]] Dialect dialect() const { return tokens_.syntax().dialect; }

  TokenStream& tokens_;
  // The depth of the deepest expression built since withNestedDepth() last began.
  int deepest_ = 0;
  bool hasLocking_ = false;
};

}  // namespace bennu::parsing
