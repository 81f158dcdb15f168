#include "engine/database/session_variables.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include "base/common/error.h"
#include "base/common/postgres_states.h"
#include "base/common/text.h"
#include "base/schema/postgres_names.h"
#include "base/types/postgres_zones.h"
#include "engine/database/known_variables.h"

namespace bennu {
namespace {

std::string_view valueIn(const SessionVariables::Values& values, std::string_view name) {
  const auto found = values.find(name);
  return found == values.end() ? findVariable(name)->usual : found->second;
}

}  // namespace

// In Phoenix's dialect, a schema that has the user's name is not the default.
SessionVariables::SessionVariables(const SessionSettings& settings)
    : user_(settings.dialect == Dialect::Postgres ? settings.principal.user : "") {
  initial_ = {{"session_authorization", settings.principal.user},
              {"is_superuser", settings.principal.isPrivileged ? "on" : "off"}};
  if (settings.lockTimeout.count() > 0)
    initial_["lock_timeout"] =
        checked("lock_timeout",
                std::to_string(std::min<std::int64_t>(settings.lockTimeout.count(), INT32_MAX)));
  if (!settings.schema.empty())
    initial_["search_path"] = postgres::quoteIdentifier(postgres::shownSchema(settings.schema));
  adopt(committed_ = stateWith(initial_, initial_));
}

void SessionVariables::adopt(StatePtr state) noexcept {
  current_ = std::move(state);
  currentBinding_ = current_->binding.get();
  statementTimeout_ = current_->statementTimeout;
}

SessionVariables::StatePtr SessionVariables::stateWith(Values values, Values lasting) const {
  const std::string zone = postgres::zoneOfSession(valueIn(values, "timezone"));
  const postgres::Style style{
      .zoneName = zone,
      .hasIsoIntervals = valueIn(values, "intervalstyle") == "iso_8601",
      .extraFloatDigits = std::stoi(std::string(valueIn(values, "extra_float_digits")))};
  auto binding = std::make_shared<const Binding>(std::make_shared<const postgres::Style>(style),
                                                 schemasIn(valueIn(values, "search_path"), user_),
                                                 valueIn(values, "bennu.insert_as_upsert") == "on");
  const auto essence = [](const Binding& of) {
    return std::tie(of.style->zoneName, of.style->hasIsoIntervals, of.style->extraFloatDigits,
                    of.searchPath, of.insertsAsUpsert);
  };
  if (current_ && essence(*binding) == essence(*current_->binding)) binding = current_->binding;
  const std::chrono::milliseconds lockTimeout = durationIn(valueIn(values, "lock_timeout"));
  const std::chrono::milliseconds statementTimeout =
      durationIn(valueIn(values, "statement_timeout"));
  const Isolation isolation = isolationIn(valueIn(values, "default_transaction_isolation"));
  const bool isReadOnly = valueIn(values, "default_transaction_read_only") == "on";
  return std::make_shared<const State>(std::move(values), std::move(lasting), std::move(binding),
                                       lockTimeout, statementTimeout, isolation, isReadOnly);
}

SessionVariables::StatePtr SessionVariables::state() const {
  const std::scoped_lock lock(mutex_);
  return current_;
}

std::optional<std::string> SessionVariables::find(std::string_view name) const {
  const StatePtr now = state();
  const std::string key = absl::AsciiStrToLower(name);
  return now->values.contains(key) || findVariable(key)
             ? std::optional<std::string>(valueIn(now->values, key))
             : std::nullopt;
}

std::string SessionVariables::checked(std::string_view name,
                                      const std::optional<std::string>& value) const {
  const std::scoped_lock lock(mutex_);
  const std::string key = absl::AsciiStrToLower(name);
  const KnownVariable* known = findVariable(key);
  if (!known && (!absl::StrContains(key, '.') || key.starts_with("bennu.")))
    failAs(states::undefinedObject, {}, ErrorCode::BadProperty, "There is no setting {}.",
           text::excerpt(name));
  if (!value) return known || initial_.contains(key) ? std::string(valueIn(initial_, key)) : "";
  if (known && !known->normalise && *value != valueIn(initial_, key))
    failAs(states::cantChangeRuntimeParameter, {}, ErrorCode::BadProperty, "{} cannot be changed.",
           known->name);
  return known && known->normalise ? known->normalise(*known, *value) : *value;
}

void SessionVariables::set(std::string_view name, const std::optional<std::string>& value,
                           Scope scope) {
  constexpr std::size_t maxVariables = 1000;
  const std::scoped_lock lock(mutex_);
  const std::string key = absl::AsciiStrToLower(name);
  const std::string stored = checked(name, value);
  if (current_->values.size() >= maxVariables && !current_->values.contains(key))
    fail(ErrorCode::LimitExceeded, "A session has at most {} settings.", maxVariables);
  const auto with = [&](Values values) {
    values[key] = stored;
    return values;
  };
  const bool wasCommitted = current_ == committed_;
  adopt(stateWith(with(current_->values),
                  scope == Scope::Local ? current_->lasting : with(current_->lasting)));
  if (scope >= Scope::Session)
    committed_ =
        wasCommitted ? current_ : stateWith(with(committed_->values), with(committed_->values));
  if (scope == Scope::Initial) initial_[key] = stored;
}

void SessionVariables::resetAll(Scope scope) {
  const std::scoped_lock lock(mutex_);
  adopt(stateWith(initial_, initial_));
  if (scope >= Scope::Session) committed_ = current_;
}

void SessionVariables::commit() {
  const std::scoped_lock lock(mutex_);
  if (current_ != committed_) adopt(committed_ = stateWith(current_->lasting, current_->lasting));
}

void SessionVariables::rollBack(StatePtr earlier) noexcept {
  const std::scoped_lock lock(mutex_);
  adopt(earlier ? std::move(earlier) : committed_);
}

}  // namespace bennu
