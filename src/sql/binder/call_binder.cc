// The part of ExpressionBinder that binds calls, and decides which kind of function each one is.
#include <algorithm>
#include <array>

#include "base/common/error.h"
#include "base/common/postgres_states.h"
#include "base/functions/operator_names.h"
#include "base/functions/window_function.h"
#include "sql/binder/expression_binder.h"
#include "sql/binder/ranking_calls.h"
#include "sql/binder/repeated_operands.h"
#include "sql/binder/set_functions.h"
#include "sql/binder/system_calls.h"
#include "sql/binder/user_calls.h"

namespace bennu {
namespace {

constexpr auto forms = std::to_array<SpecialForm>({
    {"BM25",
     "How well a column's text matches a search, as a DOUBLE that is greater for a better match. "
     "It takes the arguments of MATCH."},
    {"COALESCE", "The first argument that is not NULL."},
    {"CONCAT", "The arguments joined as by `||`."},
    {"DATE_TRUNC", "TRUNC of a date, with the unit first: `DATE_TRUNC('MONTH', d)`."},
    {"GROUPING",
     "A bit for each argument, a key of GROUP BY, which is 1 where the row's grouping set lacks "
     "that key. The last argument has the lowest bit."},
    {"IFNULL", "COALESCE of two arguments."},
    {"NULLIF", "NULL if the two arguments are equal, and else the first."},
    {"PG_TYPEOF", "The type of the argument, as PostgreSQL names it."},
    {"PHOENIX_ROW_TIMESTAMP", "When the row was last written, as a DATE. It takes no argument."},
});

bool isNotOffered(std::string_view function) {
  constexpr auto names = std::to_array<std::string_view>(
      {"COLLATION_KEY", "ROW_SIZE", "RAW_ROW_SIZE", "PARTITION_ID", "SCAN_START_KEY",
       "SCAN_END_KEY", "TOTAL_SEGMENTS", "DECODE_VIEW_INDEX_ID", "ROWKEY_BYTES_STRING",
       "TRANSACTIONPROVIDERNAME"});
  return function.starts_with("BSON_") || std::ranges::count(names, function) > 0;
}

// Concatenates the operands by splitting them in halves, so that the tree stays shallow.
ExprPtr concatenated(const Typing& typing, std::span<const ExprPtr> operands) {
  if (operands.size() <= 2)
    return typing.concatenate(
        {operands[0], operands.size() == 2 ? operands[1] : makeConstant({}, {})});
  const std::size_t half = operands.size() / 2;
  return typing.concatenate(
      {concatenated(typing, operands.first(half)), concatenated(typing, operands.subspan(half))});
}

// Returns one of PostgreSQL's readings of the clock, or null if `name` is none. All but one tell
// when the transaction began.
ExprPtr readPostgresClock(BindContext& context, const Typing& typing, std::string_view name,
                          std::span<const ExprPtr> arguments) {
  constexpr auto clocks = std::to_array<std::pair<std::string_view, TypeId>>(
      {{"NOW", TypeId::Timestamp},
       {"CURRENT_TIMESTAMP", TypeId::Timestamp},
       {"TRANSACTION_TIMESTAMP", TypeId::Timestamp},
       {"STATEMENT_TIMESTAMP", TypeId::Timestamp},
       {"LOCALTIMESTAMP", TypeId::LocalTimestamp},
       {"CURRENT_DATE", TypeId::LocalDate},
       {"LOCALTIME", TypeId::LocalTime},
       {"CURRENT_TIME", TypeId::LocalTime}});
  const auto* clock =
      std::ranges::find_if(clocks, [&](const auto& each) { return each.first == name; });
  const auto* digits = arguments.size() == 1 && arguments[0]->type.isIntegral()
                           ? arguments[0]->as<expr::Constant>()
                           : nullptr;
  if (clock == clocks.end() || (!arguments.empty() && (!digits || digits->value.isNull())))
    return nullptr;
  context.readsTransactionStart = true;
  const ExprPtr ofStatement =
      typing.widen(makeExpr(expr::StatementTime(), TypeId::Date), TypeId::Timestamp);
  ExprPtr time = context.bindsStoredExpression ? ofStatement
                                               : makeExpr(expr::StatementTime(), TypeId::Timestamp);
  if (name == "STATEMENT_TIMESTAMP") time = typing.call("GREATEST", {time, ofStatement});
  DataType type = clock->second;
  if (digits)
    type.scale =
        static_cast<std::int8_t>(std::clamp<std::int64_t>(digits->value.as<std::int64_t>(), 0, 6));
  return typing.cast(time, type);
}

// Binds PostgreSQL's GREATEST or LEAST.
ExprPtr extremeOf(const Typing& typing, std::string_view name, std::vector<ExprPtr> arguments) {
  const auto typed =
      std::ranges::find_if(arguments, [](const ExprPtr& each) { return !each->type.isUntyped(); });
  const DataType type = typed == arguments.end() ? TypeId::Varchar : (*typed)->type.unconstrained();
  for (ExprPtr& argument : arguments)
    argument = argument->type.isUnknown() ? typing.widen(argument, type) : argument;
  if (!typing.hasOrderKey(type)) return typing.call(name, std::move(arguments));

  ExprPtr best = arguments[0];
  for (const ExprPtr& argument : std::span(arguments).subspan(1)) {
    RepeatedOperands once;
    const ExprPtr held = once.placeholder(best);
    const ExprPtr other = once.placeholder(argument);
    const ExprPtr isBetter =
        typing.compare(name == "GREATEST" ? Comparison::Greater : Comparison::Less, other, held);
    best = once.around(typing.choose({makeOr({Typing::isNull(held), isBetter}), other, held}));
  }
  return best;
}

// Returns the name of a sequence that is written as a string, with or without casts.
const Value* sequenceNameIn(const ast::Call& node, const ast::Expression& whole) {
  if ((node.name != "NEXTVAL" && node.name != "CURRVAL" && node.name != "SETVAL") ||
      whole.arguments.empty())
    return nullptr;
  const ast::Expression* name = whole.arguments.data();
  while (name->as<ast::CastTo>()) name = name->arguments.data();
  const auto* literal = name->as<ast::Literal>();
  return literal && literal->value.type.isText() ? &literal->value.value : nullptr;
}

}  // namespace

std::span<const SpecialForm> specialForms() { return forms; }

bool isValueWord(const ast::ColumnName& name, Dialect dialect) {
  constexpr auto ofClock = std::to_array<std::string_view>(
      {"CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIMESTAMP", "LOCALTIME", "LOCALTIMESTAMP"});
  constexpr auto ofSession = std::to_array<std::string_view>(
      {"CURRENT_USER", "CURRENT_ROLE", "SESSION_USER", "CURRENT_SCHEMA", "CURRENT_CATALOG"});
  const std::string& word = name.name.text;
  return name.qualifiers.empty() && !name.name.isQuoted &&
         (std::ranges::count(ofClock, word) + std::ranges::count(ofSession, word) > 0 ||
          (word == "USER" && dialect == Dialect::Postgres));
}

ExprPtr makeRecord(const Typing& typing, std::span<const Field> fields, const ExprPtr& mark) {
  std::vector<ExprPtr> members;
  for (const Field& field : fields) {
    members.push_back(
        makeConstant(Value(field.name.empty() ? fmt::format("f{}", members.size() / 2 + 1)
                                              : postgres::swapCase(field.name)),
                     TypeId::Varchar));
    members.push_back(field.value);
  }
  ExprPtr object = typing.call("JSON_BUILD_OBJECT", std::move(members));
  if (mark) object = typing.choose({Typing::isNull(mark), makeConstant({}, {}), object});
  return makeExpr(object->node, {TypeId::Json, Domain::Record}, object->arguments);
}

ExprPtr ExpressionBinder::bindValueWord(const ast::Name& word) const {
  const Typing typing(context_, word.position);
  if (isSystemFunction(word.text))
    return callSystemFunction(context_, word.text, {}, word.position);
  if (context_.isPostgres()) return readPostgresClock(context_, typing, word.text, {});
  // The standard's CURRENT_DATE is the start of the day, whereas Phoenix's CURRENT_DATE() is an
  // instant.
  if (word.text == "CURRENT_DATE")
    return typing.call("TRUNC",
                       {typing.call("NOW", {}), makeConstant(Value("DAY"), TypeId::Varchar)});
  return typing.call(word.text.ends_with("TIME") ? "CURRENT_TIME" : "CURRENT_TIMESTAMP", {});
}

std::vector<Field> ExpressionBinder::bindSetCall(const ast::Expression& whole) const {
  const std::string& name = whole.as<ast::Call>()->name;
  if (!clause_.setCalls)
    failAt(whole.position, ErrorCode::NotSupported,
           "{} cannot hold {}, which returns rows. Put it in FROM.", clause_.name, name);
  Clause inside = clause_;
  inside.name = "The argument of such a function";
  inside.setCalls = nullptr;
  return bindSetFunction(context_, name,
                         ExpressionBinder(context_, scope_, inside).bindAll(whole.arguments),
                         *clause_.setCalls, whole.position);
}

ExprPtr ExpressionBinder::bindFieldOf(const ast::FieldOf& node,
                                      const ast::Expression& record) const {
  const auto* call = record.as<ast::Call>();
  const auto* name = record.as<ast::ColumnName>();
  std::optional<std::vector<Field>> fields;
  if (const auto row = name && name->qualifiers.empty() ? scope_.findRow(name->name) : std::nullopt)
    fields = row->fields;
  if (call && returnsSet(call->name)) fields = bindSetCall(record);
  if (fields) {
    const auto field = std::ranges::find(*fields, node.name, &Field::name);
    if (field == fields->end())
      failAt(record.position, ErrorCode::ColumnNotFound, "The row has no field {}.",
             quoteIfNeeded(node.name));
    return field->value;
  }
  const ExprPtr value = bind(record);
  if (value->type.domain != Domain::Record)
    failAs(states::wrongObjectType, record.position, ErrorCode::TypeMismatch, "{} has no fields.",
           value->type.name());
  // A row that has passed through a subquery no longer knows its types, so the field takes one from
  // its place.
  const ExprPtr text = typingAt(record).call(
      "->>", {value, makeConstant(Value(postgres::swapCase(node.name)), TypeId::Varchar)});
  return makeExpr(text->node, {TypeId::Varchar, Domain::Unknown}, text->arguments);
}

// Binds an aggregate or a window function. PostgreSQL gives the results of a few of them other
// types than Phoenix does.
ExprPtr ExpressionBinder::bindGroupCall(const ast::Call& node, const ast::Expression& whole) const {
  const auto bindAs = [&](const std::string& name) {
    ast::Call call = node;
    call.name = name;
    const AggregateFunction* aggregate = context_.findAggregate(name);
    const bool needsWindow =
        !node.isOrdered && std::ranges::count(windowFunctions, name, &WindowFunction::name) > 0;
    return node.window || needsWindow || !aggregate ? bindWindowCall(call, whole)
                                                    : bindAggregate(*aggregate, call, whole);
  };
  if (!context_.isPostgres()) return bindAs(node.name);
  const Typing typing = typingAt(whole);
  if (node.name == "AVG") return typing.call(operators::mean, {bindAs("SUM"), bindAs("COUNT")});
  if (node.isOrdered && std::ranges::count(windowFunctions, node.name, &WindowFunction::name) > 0)
    failAt(whole.position, ErrorCode::NotSupported, "{} takes OVER, and not WITHIN GROUP.",
           node.name);
  const ExprPtr result = bindAs(node.name);
  if (node.name == "NTILE") return typing.cast(result, TypeId::Integer);
  return node.name == "PERCENTILE_CONT" ? typing.cast(result, TypeId::Double) : result;
}

ExprPtr ExpressionBinder::bindCall(const ast::Call& node, const ast::Expression& whole) const {
  const std::string& name = node.name;
  const Position at = whole.position;
  const bool isUsers = isUserScalar(context_, name);
  const bool isOverRows =
      context_.findAggregate(name) ||
      (!node.isOrdered && std::ranges::count(windowFunctions, name, &WindowFunction::name) > 0);
  if (node.window || (isOverRows && !isUsers)) return bindGroupCall(node, whole);

  const bool isSpecial = std::ranges::count(forms, name, &SpecialForm::name) > 0;
  const bool isRegistered = !context_.functions.findScalar(name).empty();
  if ((isUsers || isSpecial || isRegistered) &&
      (node.isDistinct || node.hasStar || node.isOrdered || node.hasFilter || !node.order.empty()))
    failAs(states::wrongObjectType, at, ErrorCode::Syntax,
           "{} is no aggregate, and takes no *, DISTINCT, WITHIN GROUP or FILTER.", name);
  if (isUsers) return callUserScalar(context_, name, bindAll(whole.arguments), at);
  if (isNotOffered(name))
    failAt(at, ErrorCode::NotSupported,
           "{} belongs to BSON, HBase or the JVM, and Bennu does not offer it.", name);
  if (const Value* sequence = sequenceNameIn(node, whole))
    return callOnNamedSequence(context_, name, sequence->as<std::string_view>(),
                               bindAll(Operands(whole.arguments).subspan(1)), at);
  const Typing typing = typingAt(whole);
  if (returnsSet(name)) {
    const std::vector<Field> fields = bindSetCall(whole);
    return fields.size() == 1 ? fields[0].value : makeRecord(typing, fields);
  }

  std::vector<ExprPtr> arguments = bindAll(whole.arguments);
  if (isSpecial) return bindSpecialForm(node, std::move(arguments), at);
  if (context_.isPostgres() && (name == "GREATEST" || name == "LEAST"))
    return extremeOf(typing, name, std::move(arguments));
  if (name == "OCTET_LENGTH" || name == "CONCAT_WS" || name == "FORMAT") {
    for (ExprPtr& argument : arguments) argument = typing.padded(argument);
  }
  // The text of an instant depends on the session's zone, which only a cast knows.
  if (name == "ARRAY_TO_STRING" && context_.isPostgres() && !arguments.empty() &&
      arguments[0]->type.isArray() && arguments[0]->type.elementType().isInstant())
    arguments[0] = typing.cast(arguments[0], DataType::arrayOf(TypeId::Varchar));
  // A name has subscripts, which count its characters from 0.
  if (name == operators::element && arguments.size() == 2 &&
      arguments[0]->type == DataType(TypeId::Varchar, Domain::Name)) {
    const ExprPtr one = makeConstant(Value(std::int64_t{1}), TypeId::Integer);
    return typing.call("SUBSTR", {arguments[0], typing.call("+", {arguments[1], one}), one});
  }
  // The name of a type is a function that casts to it.
  if (const auto type = context_.isPostgres() && !isRegistered && arguments.size() == 1
                            ? postgres::findType(name)
                            : std::nullopt)
    return typing.cast(arguments[0], *type);
  if (ExprPtr time = context_.isPostgres() || !isRegistered
                         ? readPostgresClock(context_, typing, name, arguments)
                         : nullptr)
    return time;
  if (name == "AGE" && arguments.size() == 1) {
    const ExprPtr today = readPostgresClock(context_, typing, "CURRENT_DATE", {});
    arguments.insert(
        arguments.begin(),
        typing.widen(today, arguments[0]->type.id == TypeId::LocalTimestamp ? TypeId::LocalTimestamp
                                                                            : TypeId::Timestamp));
  }
  return !isRegistered && isSystemFunction(name)
             ? callSystemFunction(context_, name, std::move(arguments), at)
             : typing.call(name, std::move(arguments));
}

ExprPtr ExpressionBinder::bindSpecialForm(const ast::Call& node, std::vector<ExprPtr> arguments,
                                          Position at) const {
  const std::string& name = node.name;
  const Typing typing(context_, at);
  const bool hasPostgresMeaning =
      context_.isPostgres() || (name == "DATE_TRUNC" && arguments.size() > 1 &&
                                (arguments.size() > 2 || arguments[1]->type.isFromPostgres()));
  for (ExprPtr& argument : arguments)
    argument = name == "CONCAT" ? typing.padded(argument) : argument;
  if (hasPostgresMeaning && (name == "CONCAT" || name == "DATE_TRUNC"))
    return typing.call(name, std::move(arguments));
  if (name == "BM25") return callBm25(context_, scope_, std::move(arguments), at);
  if (name == "GROUPING") return bindGrouping(std::move(arguments), at);
  if (name == "PHOENIX_ROW_TIMESTAMP") {
    if (arguments.empty()) return scope_.writeTime(at);
    failAt(at, ErrorCode::FunctionNotFound, "{} takes no argument.", name);
  }
  if (name == "COALESCE" || name == "CONCAT" ? arguments.empty()
                                             : arguments.size() != (name == "PG_TYPEOF" ? 1 : 2))
    failAt(at, ErrorCode::FunctionNotFound, "{} does not take {} arguments.", name,
           arguments.size());
  if (name == "PG_TYPEOF") {
    constexpr postgres::Oid unknown = 705;
    return makeConstant(
        Value(std::int64_t{arguments[0]->type.isUntyped() ? unknown
                                                          : postgres::oidOf(arguments[0]->type)}),
        {TypeId::BigInt, Domain::RegType});
  }
  if (name == "DATE_TRUNC") return typing.call("TRUNC", {arguments[1], arguments[0]});
  if (name == "CONCAT") return concatenated(typing, arguments);
  if (name != "NULLIF") return typing.coalesce(std::move(arguments));
  RepeatedOperands once;
  const ExprPtr value =
      once.placeholder(arguments[0]->type.isUnknown()
                           ? typing.widen(arguments[0], arguments[1]->type.unconstrained())
                           : arguments[0]);
  return once.around(typing.choose(
      {typing.compare(Comparison::Equal, value, arguments[1]), makeConstant({}, {}), value}));
}

}  // namespace bennu
