// Binds the FROM clause.
#pragma once

#include <span>

#include "sql/binder/scope.h"

namespace bennu {

struct BoundSource {
  logical::NodePtr rows;
  Scope scope;
};

[[nodiscard]] BoundSource bindSource(BindContext& context, const ast::Source& source,
                                     std::span<const ast::Hint> hints, OuterScopes outerScopes);

// Wraps the rows of a query as a source with the given name.
[[nodiscard]] BoundSource asSource(const BoundQuery& query, QualifiedName name,
                                   OuterScopes outerScopes);

// Returns the rows of `input` that pass the condition of a WHERE or ON clause.
[[nodiscard]] logical::NodePtr bindWhere(BindContext& context, const Scope& scope,
                                         logical::NodePtr input, const ast::Expression& condition,
                                         std::string_view clause);

// Renames the first columns of `query`. Throws ValueCountMismatch if there are too many names.
void renameColumns(const BindContext& context, BoundQuery& query, std::span<const ast::Name> names);

// Binds a view that is just a query, that is, one for which isResolvable() is false.
[[nodiscard]] BoundQuery bindView(BindContext& context, const Table& view);

}  // namespace bennu
