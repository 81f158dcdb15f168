// Binds FROM.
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

// The rows of a query, as a table of that name.
[[nodiscard]] BoundSource asSource(const BoundQuery& query, QualifiedName name,
                                   OuterScopes outerScopes);

// The rows of `input` that pass a WHERE or an ON.
[[nodiscard]] logical::NodePtr bindWhere(BindContext& context, const Scope& scope,
                                         logical::NodePtr input, const ast::Expression& condition,
                                         std::string_view clause);

// Gives its first columns these labels.
void renameColumns(BoundQuery& query, std::span<const ast::Name> names);

// For a view that is just a query.
[[nodiscard]] BoundQuery bindView(BindContext& context, const Table& view);

}  // namespace bennu
