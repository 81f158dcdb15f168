#pragma once

#include <optional>
#include <string>

#include "engine/statement/command_context.h"

namespace bennu {

// A DDL property or a COPY option, with its value evaluated to text. The value of a bare word is
// the word itself.
class Property {
 public:
  // The arguments must outlive this object. `value` is null for an option that has no value.
  Property(const CommandContext& context, const ast::Name& name, const ast::Expression* value);
  Property(const CommandContext& context, const ast::Property& written)
      : Property(context, written.name.name, &written.value) {}

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is(std::string_view name) const { return name_ == name; }
  [[nodiscard]] bool isNull() const { return !value_; }
  // Returns the value in upper case, or "" if it is NULL.
  [[nodiscard]] std::string word() const;

  // These accessors throw if the value is not of the kind that they return.
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] std::string path() const;
  [[nodiscard]] char character() const;
  // Returns a pattern by which dates can be read.
  [[nodiscard]] const std::string& datePattern() const;
  [[nodiscard]] bool boolean() const;
  // Works like boolean(), but returns true for an option with no value, and also accepts
  // PostgreSQL's ON, OFF, 1 and 0.
  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::int64_t number(std::int64_t lowest, std::int64_t highest,
                                    ErrorCode code = ErrorCode::BadProperty) const;

  // Throws an error that says that the value should be `wanted`.
  [[noreturn]] void refuse(std::string_view wanted, ErrorCode code = ErrorCode::BadProperty) const;
  // Throws an error that says that the property is not allowed here, for `reason`.
  [[noreturn]] void refuseHere(ErrorCode code, std::string_view reason) const;
  // Adds a warning that the property is ignored.
  void ignore(std::string_view reason) const;

  [[nodiscard]] Position position() const { return at_; }
  // Returns how to read the value, if it is SQL text.
  [[nodiscard]] TextOrigin textOrigin() const { return context_->session.textOrigin(); }

 private:
  const CommandContext* context_;
  std::string name_;
  Position at_;
  const ast::Expression* written_;
  std::optional<std::string> value_;
};

}  // namespace bennu
