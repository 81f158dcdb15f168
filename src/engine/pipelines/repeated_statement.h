#pragma once

#include <optional>
#include <span>

#include "engine/statement/compiled_statement.h"

namespace bennu {

// A query or a write that a pipeline executes again and again. It is planned when first needed, and
// again when the catalog changes.
class RepeatedStatement {
 public:
  // The session must outlive the statement. The statement names `table`, and throws TableChanged
  // once that has another definition, because its names may then mean something else. `messages`,
  // which may be null, is a further table that the statement can name.
  RepeatedStatement(Session& session, TablePtr table, ast::DataStatement statement,
                    RowSupplierPtr messages = nullptr)
      : session_(session),
        table_(std::move(table)),
        statement_(std::move(statement)),
        messages_(std::move(messages)) {}

  // Throws if the statement does not fit the catalog, or does not take each message by itself. It
  // must be a write that has messages and no parameters.
  void check(const Catalog& catalog) const;

  // The caller must be inside TransactionBlock::write().
  void write(std::span<const TypedValue> binds, const Cancellation& cancellation);
  // The caller must close the result.
  [[nodiscard]] Result& query(std::span<const TypedValue> binds, const Cancellation& cancellation);

 private:
  [[nodiscard]] BindContext contextFor(const Catalog& catalog,
                                       std::span<const TypedValue> binds) const;
  void prepareRun(std::span<const TypedValue> binds, const Cancellation& cancellation);

  Session& session_;
  TablePtr table_;
  ast::DataStatement statement_;
  RowSupplierPtr messages_;
  std::unique_ptr<CompiledStatement> compiled_;
};

[[nodiscard]] inline ast::TableName astNameOf(const Table& table) {
  return {table.name.schema, {table.name.name}};
}

}  // namespace bennu
