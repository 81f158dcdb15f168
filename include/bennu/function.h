// The templates that turn a C++ function or aggregate into a SQL function. Programs use them
// through Database::registerFunction and Database::registerAggregate.
#pragma once

#include <bennu/decimal.h>
#include <bennu/metadata.h>
#include <bennu/timestamp.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace bennu {

enum class Determinism : std::uint8_t {
  // The same arguments always produce the same result. Bennu may therefore call the function fewer
  // times than there are rows, and may call it for values that appear in no row of the result.
  Deterministic,
  // The function is called for each row.
  Volatile,
};

namespace detail {

// An argument or a result of a function. Arguments borrow their bytes, and results own theirs.
template <typename Bytes>
using Datum = std::variant<std::monostate, std::int64_t, double, Decimal, Timestamp, Bytes>;
using Arguments = std::span<const Datum<std::string_view>>;
using FunctionResult = Datum<std::string>;

struct Signature {
  std::vector<int> parameters;  // The type of each parameter, as a constant from Types.
  std::vector<bool> takesNull;
  int result = Types::Null;
};

struct ScalarDefinition {
  Signature signature;
  std::function<FunctionResult(Arguments)> call;
};

// The state of an aggregate function for one group.
class AggregateState {
 public:
  virtual ~AggregateState() = default;
  virtual void add(Arguments arguments) = 0;
  virtual void merge(const AggregateState& other) = 0;
  [[nodiscard]] virtual FunctionResult finish() = 0;
};

struct AggregateDefinition {
  Signature signature;
  std::function<std::unique_ptr<AggregateState>()> start;
  std::size_t stateBytes = 0;
};

template <typename T>
concept OptionalValue = std::same_as<T, std::optional<typename T::value_type>>;
template <typename T>
concept TextValue = std::convertible_to<T, std::string_view>;
template <typename T>
concept BinaryValue = std::convertible_to<T, std::span<const std::byte>>;

// Returns the constant from Types for the SQL type that the C++ type T stands for.
template <typename T>
constexpr int functionTypeOf() {
  if constexpr (OptionalValue<T>) {
    return functionTypeOf<typename T::value_type>();
  } else if constexpr (std::same_as<T, bool>) {
    return Types::Boolean;
  } else if constexpr (std::signed_integral<T> && sizeof(T) >= 4) {
    return sizeof(T) == 4 ? Types::Integer : Types::BigInt;
  } else if constexpr (std::floating_point<T>) {
    return sizeof(T) == 4 ? Types::Float : Types::Double;
  } else if constexpr (std::same_as<T, Decimal>) {
    return Types::Decimal;
  } else if constexpr (std::same_as<T, Date>) {
    return Types::Date;
  } else if constexpr (std::same_as<T, Timestamp>) {
    return Types::Timestamp;
  } else if constexpr (TextValue<T>) {
    return Types::Varchar;
  } else {
    static_assert(BinaryValue<T>, "This C++ type stands for no SQL type");
    return Types::Varbinary;
  }
}

template <typename T>
T fromArgument(const Datum<std::string_view>& argument) {
  if constexpr (OptionalValue<T>) {
    return argument.index() == 0 ? T() : T(fromArgument<typename T::value_type>(argument));
  } else if constexpr (std::is_arithmetic_v<T>) {
    return static_cast<T>(
        std::get<std::conditional_t<std::integral<T>, std::int64_t, double>>(argument));
  } else if constexpr (std::same_as<T, Date>) {
    return Date(std::chrono::milliseconds(std::get<std::int64_t>(argument)));
  } else if constexpr (TextValue<T>) {
    return T(std::get<std::string_view>(argument));
  } else if constexpr (BinaryValue<T>) {
    const auto bytes = std::as_bytes(std::span(std::get<std::string_view>(argument)));
    return T(bytes.begin(), bytes.end());
  } else {
    return std::get<T>(argument);
  }
}

template <typename T>
FunctionResult toResult(const T& value) {
  if constexpr (OptionalValue<T>) {
    return value ? toResult(*value) : FunctionResult();
  } else if constexpr (std::is_arithmetic_v<T>) {
    return static_cast<std::conditional_t<std::integral<T>, std::int64_t, double>>(value);
  } else if constexpr (std::same_as<T, Date>) {
    return std::int64_t{value.time_since_epoch().count()};
  } else if constexpr (TextValue<T>) {
    return std::string(value);
  } else if constexpr (BinaryValue<T>) {
    return std::string(reinterpret_cast<const char*>(value.data()), value.size());
  } else {
    return value;
  }
}

// The parameter types of a callable or of a member function.
template <typename... Parameters>
struct ParameterList {
  template <typename Result>
  static Signature signature() {
    return {{functionTypeOf<Parameters>()...},
            {OptionalValue<Parameters>...},
            functionTypeOf<std::decay_t<Result>>()};
  }

  // Converts `arguments` to the parameter types and calls `take` with them. The function's result
  // may point into the converted arguments, so `take` must copy it before returning.
  template <typename Take>
  static auto apply([[maybe_unused]] Arguments arguments, const Take& take) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return take(fromArgument<Parameters>(arguments[I])...);
    }(std::index_sequence_for<Parameters...>());
  }
};

template <typename State, typename... Parameters>
ParameterList<std::decay_t<Parameters>...> parametersOf(void (State::*)(Parameters...));

template <typename Result, typename... Parameters>
ScalarDefinition defineScalar(std::function<Result(Parameters...)> function) {
  using List = ParameterList<std::decay_t<Parameters>...>;
  return {List::template signature<Result>(),
          [function = std::move(function)](Arguments arguments) {
            return List::apply(arguments, [&](auto&&... values) {
              return toResult(function(std::forward<decltype(values)>(values)...));
            });
          }};
}

template <typename State>
class TypedAggregateState final : public AggregateState {
 public:
  using List = decltype(parametersOf(&State::add));

  explicit TypedAggregateState(State state) : state_(std::move(state)) {}

  void add(Arguments arguments) override {
    List::apply(arguments,
                [&](auto&&... values) { state_.add(std::forward<decltype(values)>(values)...); });
  }
  void merge(const AggregateState& other) override {
    state_.merge(static_cast<const TypedAggregateState&>(other).state_);
  }
  FunctionResult finish() override { return toResult(std::as_const(state_).finish()); }

 private:
  State state_;
};

template <typename State>
AggregateDefinition defineAggregate(const State& empty) {
  using Typed = TypedAggregateState<State>;
  return {Typed::List::template signature<decltype(empty.finish())>(),
          [empty] { return std::make_unique<Typed>(empty); }, sizeof(Typed)};
}

}  // namespace detail
}  // namespace bennu
