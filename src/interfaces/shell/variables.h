#pragma once

#include <map>
#include <string>
#include <string_view>

namespace bennu::shell {

// One statement with a value in place of each ${var:name} that is outside comments. Within quotes a
// value is escaped, and so stays text. Throws std::invalid_argument for a name that has no value.
[[nodiscard]] std::string withVariables(std::string_view sql,
                                        const std::map<std::string, std::string>& variables);

}  // namespace bennu::shell
