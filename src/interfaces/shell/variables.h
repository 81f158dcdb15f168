#pragma once

#include <map>
#include <string>
#include <string_view>

namespace bennu::shell {

// Returns the statement `sql` with each ${var:name} outside comments replaced by the variable's
// value. Inside quotes the value is escaped, so that it cannot end the quoted text. Throws
// std::invalid_argument if a variable has no value.
[[nodiscard]] std::string withVariables(std::string_view sql,
                                        const std::map<std::string, std::string>& variables);

}  // namespace bennu::shell
