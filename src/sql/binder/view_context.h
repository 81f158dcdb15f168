#pragma once

#include <string>

#include "sql/binder/bind_context.h"
#include "sql/binder/definer_context.h"

namespace bennu {

// While this object lives, the context binds names with the schema and tenant that a view was
// defined with.
class ViewContext {
 public:
  // Requires that the view has a query. Throws LimitExceeded if views are nested too deeply.
  ViewContext(BindContext& context, const Table& view);
  ViewContext(const ViewContext&) = delete;
  ViewContext& operator=(const ViewContext&) = delete;
  ~ViewContext();

  [[nodiscard]] const ast::Query& query() const {
    return std::get<ast::Query>(std::get<ast::DataStatement>(statement_.node));
  }

 private:
  BindContext& context_;
  ast::Statement statement_;
  DefinerContext definer_;
  std::string outerOwner_;
  std::string outerTenant_;
};

}  // namespace bennu
