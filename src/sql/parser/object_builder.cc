// Builds the statements about sequences, change streams and functions, and SHOW.
#include "base/common/text.h"
#include "sql/parser/ast_builder.h"

namespace bennu::parsing {

ast::Statement::Node AstBuilder::buildOtherDefinition(Rule::StatementContext* rule) {
  if (rule->createSequence()) return build(rule->createSequence());
  if (rule->createFunction()) return build(rule->createFunction());
  if (auto* drop = rule->dropSequence())
    return ast::DropSequence{buildAll(drop->tableName()), drop->ifExists() != nullptr,
                             drop->CASCADE() != nullptr};
  if (auto* alter = rule->alterSequence())
    return ast::AlterSequence{build(alter->tableName()), alter->ifExists() != nullptr,
                              buildOptions(alter->sequenceOption())};
  if (rule->comment()) return build(rule->comment());
  if (rule->grant()) return build(rule->grant());
  if (auto* alter = rule->alterOwner())
    return ast::ChangeOwner{buildObject(alter->tableName(), alter->kind), build(alter->name())};
  if (auto* drop = rule->dropFunction())
    return ast::DropFunction{build(drop->name()), drop->ifExists() != nullptr};
  if (auto* create = rule->createStream()) {
    return ast::CreateStream{build(create->name()), build(create->tableName()),
                             create->ifNotExists() != nullptr, buildOrEmpty(create->nameList()),
                             buildOrEmpty(create->properties())};
  }
  if (auto* drop = rule->dropStream())
    return ast::DropStream{build(drop->name()), build(drop->tableName()),
                           drop->ifExists() != nullptr};
  if (rule->createPipeline()) return build(rule->createPipeline());
  if (rule->alterPipeline()) return build(rule->alterPipeline());
  if (auto* drop = rule->dropPipeline())
    return ast::DropPipeline{build(drop->name()), drop->ifExists() != nullptr};
  return build(rule->show());
}

ast::CreatePipeline AstBuilder::build(Rule::CreatePipelineContext* rule) {
  ast::CreatePipeline create{.name = build(rule->name()),
                             .ifNotExists = rule->ifNotExists() != nullptr,
                             .isToKafka = rule->from == nullptr,
                             .options = buildAll(rule->topic()->copyOption()),
                             .table = build(rule->tableName()),
                             .columns = buildOrEmpty(rule->nameList()),
                             .query = rule->query() ? tokens_.textOf(rule->query()) : ""};
  for (Rule::FieldContext* field : rule->field())
    create.fields.push_back({build(field->name()), build(field->type())});
  // A statement that is refused here never runs, so its text reaches no log.
  for (const ast::FileOption& option : create.options) {
    if (text::toUpperAscii(option.name.text).ends_with("PASSWORD"))
      failAt(option.name.position, ErrorCode::BadProperty,
             "A pipeline never stores a secret. Name the file or the variable that has it, with "
             "PASSWORD_FILE or PASSWORD_VARIABLE.");
  }
  return create;
}

ast::AlterPipeline AstBuilder::build(Rule::AlterPipelineContext* rule) {
  using enum ast::AlterPipeline::Action;
  ast::AlterPipeline alter{build(rule->name()), rule->PAUSE() ? Pause : Resume};
  if (rule->MISSING()) alter.action = ResumeSkippingMissing;
  if (rule->CLEAR()) alter.action = ClearErrors;
  return alter;
}

ast::CreateSequence AstBuilder::build(Rule::CreateSequenceContext* rule) {
  return {build(rule->tableName()), rule->ifNotExists() != nullptr,
          buildOptions(rule->sequenceOption())};
}

ast::SequenceOptions AstBuilder::buildOptions(
    const std::vector<Rule::SequenceOptionContext*>& rules) {
  ast::SequenceOptions options;
  for (Rule::SequenceOptionContext* option : rules) {
    std::optional<ast::Expression>* clause = &options.start;
    switch (option->start->getType()) {
      case Rule::NO:
        options.resetsLowest |= option->MINVALUE() != nullptr;
        options.resetsHighest |= option->MAXVALUE() != nullptr;
        if (option->CYCLE()) options.cycles = false;
        continue;
      case Rule::AS: options.type = build(option->type()); continue;
      case Rule::OWNED: options.owner = build(option->columnName()); continue;
      case Rule::SEQUENCE: options.name = build(option->tableName()); continue;
      case Rule::RESTART:
        options.restarts = true;
        options.restart = buildIfPresent(option->value());
        continue;
      case Rule::CYCLE: options.cycles = true; continue;
      case Rule::INCREMENT: clause = &options.increment; break;
      case Rule::MINVALUE: clause = &options.lowest; break;
      case Rule::MAXVALUE: clause = &options.highest; break;
      case Rule::CACHE: clause = &options.cacheSize; break;
      default: break;
    }
    if (*clause)
      failAt(positionOf(option->start), ErrorCode::Syntax,
             "Syntax error: the sequence has this clause already.");
    *clause = build(option->value());
  }
  return options;
}

ast::CreateFunction AstBuilder::build(Rule::CreateFunctionContext* rule) {
  const ast::Name name = build(rule->name());
  if (!rule->library) {
    failAt(name.position, ErrorCode::NotSupported,
           "A function in a JAR belongs to the JVM, and Bennu does not offer it. Write USING "
           "LIBRARY 'file'.");
  }
  if (rule->TEMPORARY()) {
    failAt(name.position, ErrorCode::NotSupported,
           "A function cannot be TEMPORARY. One from Database::registerFunction is not stored.");
  }
  return {name,
          rule->REPLACE() != nullptr,
          buildAll(rule->parameter()),
          build(rule->type()),
          build(rule->symbol),
          build(rule->library)};
}

ast::Parameter AstBuilder::build(Rule::ParameterContext* rule) {
  return {build(rule->type()), rule->CONSTANT() != nullptr, buildIfPresent(rule->omitted),
          buildIfPresent(rule->lowest), buildIfPresent(rule->highest)};
}

ast::Statement::Node AstBuilder::build(Rule::ShowContext* rule) {
  using enum ast::Show::Subject;
  if (rule->ALL()) return ast::ShowSetting{{"all", positionOf(rule->stop)}};
  if (rule->settingName()) return ast::ShowSetting{build(rule->settingName())};
  if (rule->SPLITS())
    return ast::Show{.subject = Splits,
                     .table = build(rule->tableName()),
                     .limit = buildIfPresent(rule->value())};
  ast::Show::Subject subject = rule->TABLES() ? Tables : Schemas;
  if (rule->CREATE()) subject = Definition;
  if (rule->PARTITIONS()) subject = rule->RANGE() ? Ranges : Partitions;
  return ast::Show{subject, buildIfPresent(rule->name()), buildIfPresent(rule->value()),
                   buildIfPresent(rule->tableName())};
}

}  // namespace bennu::parsing
