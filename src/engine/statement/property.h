#pragma once

#include <optional>
#include <string>

#include "engine/statement/command_context.h"

namespace bennu {

// A property or an option whose value has been worked out, as text. A bare word is itself.
class Property {
 public:
  // The arguments must outlive it. `value` is null for an option that stands alone.
  Property(const CommandContext& context, const ast::Name& name, const ast::Expression* value);
  Property(const CommandContext& context, const ast::Property& written)
      : Property(context, written.name.name, &written.value) {}

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is(std::string_view name) const { return name_ == name; }
  [[nodiscard]] bool isNull() const { return !value_; }
  // In upper case.
  [[nodiscard]] std::string word() const;

  // These refuse a value of any other kind.
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] std::string path() const;
  [[nodiscard]] bool boolean() const;
  // As boolean(), but true if it stands alone, and with PostgreSQL's spellings too.
  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::int64_t number(std::int64_t lowest, std::int64_t highest,
                                    ErrorCode code = ErrorCode::BadProperty) const;

  [[noreturn]] void refuse(std::string_view wanted, ErrorCode code = ErrorCode::BadProperty) const;
  [[noreturn]] void refuseHere(ErrorCode code, std::string_view reason) const;
  // With a warning.
  void ignore(std::string_view reason) const;

  [[nodiscard]] Position position() const { return at_; }

 private:
  const CommandContext* context_;
  std::string name_;
  Position at_;
  const ast::Expression* written_;
  std::optional<std::string> value_;
};

}  // namespace bennu
