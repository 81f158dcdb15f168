#pragma once

#include <string>

#include "sql/binder/bind_context.h"

namespace bennu {

// While it lives, names are bound as they were where a view was defined.
class ViewContext {
 public:
  // Requires that the view has a query. Throws 9002 if views are nested too deep.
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
  std::string outerSchema_;
  std::string outerOwner_;
  std::string outerTenant_;
};

}  // namespace bennu
