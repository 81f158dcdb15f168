// The functions that read or change the state of the session.

#include "base/common/error.h"
#include "base/common/postgres_states.h"
#include "base/common/text.h"
#include "base/types/calendar.h"
#include "sql/introspection/catalog_table.h"
#include "sql/introspection/system_functions.h"

namespace bennu::introspection {
namespace {

using Session = const Viewpoint&;

Value currentSetting(Session view, Arguments given) {
  const auto name = given[0].as<std::string_view>();
  if (const std::optional<std::string> value = view.session.findSetting(name)) return Value(*value);
  if (given.size() > 1 && given[1].as<std::int64_t>() != 0) return {};
  failAs(states::undefinedObject, {}, ErrorCode::BadProperty, "There is no setting {}.",
         text::excerpt(name));
}

Value setConfig(Session view, Arguments given) {
  if (given[0].isNull())
    failAs(states::nullValueNotAllowed, {}, ErrorCode::IllegalData,
           "SET_CONFIG needs the name of a setting.");
  const bool isLocal = given[2].isIdenticalTo(Value::boolean(true));
  view.session.changeSetting(given[0].as<std::string_view>(),
                             given[1].isNull()
                                 ? std::nullopt
                                 : std::optional<std::string>(given[1].as<std::string_view>()),
                             isLocal);
  return currentSetting(view, given.first(1));
}

std::vector<std::string> existingSchemas(Session view) {
  std::vector<std::string> names;
  for (const std::string& schema : view.searchPath) {
    if (schema.empty() || view.objects().namespaces().contains(schema))
      names.push_back(postgres::shownSchema(schema));
  }
  return names;
}

void addAdvisoryLocks(std::vector<SystemFunction>& functions, std::string_view parameters,
                      bool isShared) {
  const auto add = [&](std::string_view name, std::string_view result, auto action) {
    const auto body = [=](Session view, Arguments given) {
      const auto first = given[0].as<std::int64_t>();
      const std::int64_t key =
          given.size() == 1 ? first : first << 32 | (given[1].as<std::int64_t>() & UINT32_MAX);
      const bool isDone = action(view.session, {key, given.size() > 1, isShared,
                                                name.find("xact") != std::string_view::npos});
      return result == "void" ? Value("") : Value::boolean(isDone);
    };
    functions
        .emplace_back(makeSystemFunction(
            fmt::format("{}{}({}) {}", name, isShared ? "_shared" : "", parameters, result), body))
        .isVolatile = true;
  };
  using Lock = const SessionAccess::AdvisoryLock&;
  for (const char* name : {"pg_advisory_lock", "pg_advisory_xact_lock"})
    add(name, "void",
        [](SessionAccess& session, Lock lock) { return session.lock(lock, /*waits=*/true); });
  for (const char* name : {"pg_try_advisory_lock", "pg_try_advisory_xact_lock"})
    add(name, "bool",
        [](SessionAccess& session, Lock lock) { return session.lock(lock, /*waits=*/false); });
  add("pg_advisory_unlock", "bool",
      [](SessionAccess& session, Lock lock) { return session.unlock(lock); });
}

SystemFunction::Body onSequence(std::string_view function) {
  return [function](Session view, Arguments given) {
    const Class* entry = view.objects().findClass(given[0].as<std::int64_t>());
    if (!entry || !entry->sequence)
      failAs(states::wrongObjectType, {}, ErrorCode::SequenceNotFound, "{} is not a sequence.",
             nameOfOid(view, Domain::RegClass, given[0].as<std::int64_t>()));
    return callOnSequence(view, function, entry->sequence, given.subspan(1));
  };
}

}  // namespace

Value callOnSequence(const Viewpoint& view, std::string_view function, const SequencePtr& sequence,
                     Arguments arguments) {
  if (function == "CURRVAL") {
    view.requirePrivilege(*sequence, privileges::usage | privileges::select);
    return Value(view.currentValues.get(sequence));
  }
  if (view.isReadOnly)
    fail(ErrorCode::ReadOnlyConnection,
         "A read-only connection or transaction cannot step a sequence.");
  view.requirePrivilege(*sequence, function == "NEXTVAL" ? privileges::usage | privileges::update
                                                         : privileges::update);
  if (!view.tenant.empty() && sequence->name().tenant.empty() && function == "SETVAL")
    fail(ErrorCode::ChangeNotAllowed,
         "A tenant's connection cannot set a sequence that is shared.");
  std::int64_t value = arguments.empty() ? 0 : arguments[0].as<std::int64_t>();
  const bool isCalled = arguments.size() < 2 || arguments[1].as<std::int64_t>() != 0;
  arguments.empty() ? sequence->next({&value, 1}) : sequence->setValue(value, isCalled);
  if (isCalled) view.currentValues.set(sequence, value);
  return Value(value);
}

void addSessionFunctions(std::vector<SystemFunction>& functions) {
  const auto add = [&](std::string_view signature, SystemFunction::Body body) -> SystemFunction& {
    return functions.emplace_back(makeSystemFunction(signature, std::move(body)));
  };
  const auto addVolatile = [&](std::string_view signature, SystemFunction::Body body) {
    add(signature, std::move(body)).isVolatile = true;
  };
  for (const char* name : {"current_user", "current_role", "session_user", "user"})
    add(fmt::format("{}() name", name),
        [](Session view, Arguments) { return Value(view.principal.user); });
  for (const char* name : {"current_database", "current_catalog"})
    add(fmt::format("{}() name", name),
        [](Session view, Arguments) { return Value(view.session.databaseName()); });
  add("current_schema() name", [](Session view, Arguments) {
    const std::vector<std::string> names = existingSchemas(view);
    return names.empty() ? Value() : Value(names.front());
  });
  add("current_schemas(bool) _name", [](Session view, Arguments given) {
    std::vector<std::string> names = existingSchemas(view);
    if (given[0].as<std::int64_t>() != 0 && std::ranges::count(names, "pg_catalog") == 0)
      names.insert(names.begin(), "pg_catalog");
    return arrayOf(TypeId::Varchar, names);
  });
  add("version() text", [](Session view, Arguments) {
    return Value("PostgreSQL " + view.session.findSetting("server_version").value_or(""));
  });
  add("pg_backend_pid() int4", [](Session view, Arguments) { return Value(view.session.id()); });
  add("pg_is_in_recovery() bool", [](Session view, Arguments) {
    return Value::boolean(view.session.findSetting("in_hot_standby") == "on");
  });
  addVolatile("pg_promote(bool?, int4?) bool", [](Session view, Arguments) {
    view.session.promote();
    return Value::boolean(true);
  });
  add("pg_client_encoding() name", [](Session view, Arguments) {
    return Value(view.session.findSetting("client_encoding").value_or(""));
  });
  add("current_setting(text, bool?) text", currentSetting);
  addVolatile("set_config(text, text, bool) text", setConfig);
  functions.back().takesNulls = true;

  addVolatile("nextval(regclass) int8", onSequence("NEXTVAL"));
  addVolatile("currval(regclass) int8", onSequence("CURRVAL"));
  addVolatile("setval(regclass, int8, bool?) int8", onSequence("SETVAL"));
  addVolatile("lastval() int8",
              [](Session view, Arguments) { return Value(view.currentValues.last()); });

  for (const bool isShared : {false, true}) {
    for (const char* parameters : {"int8", "int4, int4"})
      addAdvisoryLocks(functions, parameters, isShared);
  }
  addVolatile("pg_advisory_unlock_all() void", [](Session view, Arguments) {
    view.session.unlockAll();
    return Value("");
  });
  addVolatile("pg_sleep(float8) void", [](Session view, Arguments given) {
    const double seconds = given[0].as<double>() > 0 ? std::min(given[0].as<double>(), 1e9) : 0;
    view.session.sleep(
        std::chrono::microseconds(static_cast<std::int64_t>(seconds * calendar::microsPerSecond)));
    return Value("");
  });
  addVolatile("clock_timestamp() timestamptz", [](Session, Arguments) {
    return Value(calendar::fromMicros(std::chrono::duration_cast<std::chrono::microseconds>(
                                          std::chrono::system_clock::now().time_since_epoch())
                                          .count()));
  });
}

}  // namespace bennu::introspection
