#pragma once

#include <string>
#include <utility>
#include <vector>

#include "sql/binder/bind_context.h"

namespace bennu {

// While this object lives, the context binds a text that is part of a definition: in the dialect
// and the schema that it was written in, and with no check of privileges.
class DefinerContext {
 public:
  DefinerContext(BindContext& context, Dialect dialect, std::string schema)
      : context_(context),
        dialect_(std::exchange(context.dialect, dialect)),
        schema_(std::exchange(context.schema, std::move(schema))),
        searchPath_(std::exchange(context.searchPath, {})),
        checksPrivileges_(std::exchange(context.checksPrivileges, false)) {}
  DefinerContext(const DefinerContext&) = delete;
  DefinerContext& operator=(const DefinerContext&) = delete;

  ~DefinerContext() {
    context_.dialect = dialect_;
    context_.schema = std::move(schema_);
    context_.searchPath = std::move(searchPath_);
    context_.checksPrivileges = checksPrivileges_;
  }

 private:
  BindContext& context_;
  Dialect dialect_;
  std::string schema_;
  std::vector<std::string> searchPath_;
  bool checksPrivileges_;
};

}  // namespace bennu
