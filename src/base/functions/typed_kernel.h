// Derives a function's SQL signature, its handling of NULL and its loop over a batch from a lambda.
//
//   parameter or result               SQL
//   bool, int64_t, double, Decimal    BOOLEAN, BIGINT, DOUBLE, DECIMAL
//   Date, Timestamp                   DATE, TIMESTAMP
//   string_view                       VARCHAR. A result must point into an argument.
//   optional<T>                       T or NULL. A NULL for any other parameter returns NULL.
//   int32_t, string (results)         INTEGER, VARCHAR
//   a ParsedFromText (parameters)     VARCHAR, which is parsed again only when the text changes.
#pragma once

#include <bennu/timestamp.h>

#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "base/functions/scalar_function.h"
#include "base/types/interval_value.h"
#include "base/types/parsed_from_text.h"
#include "base/types/time_zone.h"

namespace bennu {

// Bytes is the C++ type of a VARBINARY parameter, and JsonText is the type of a JSON parameter.
struct Bytes {
  std::string_view bytes;
};
struct JsonText {
  std::string_view bytes;
};

// As the first parameter, this receives the time zone of the session.
struct SessionZone : TimeZone {
  using TimeZone::TimeZone;
};

// A parameter or a result of any other SQL type, with the C++ type that holds its values.
template <TypeId id, typename Held, bool isArray = false>
struct Tagged {
  static constexpr TypeId typeId = isArray ? TypeId::Array : id;
  static constexpr TypeId elementId = isArray ? id : TypeId::Null;
  Held value;
};

namespace kernel {

template <typename T>
concept IsTagged = requires { T::typeId; };

template <typename T>
inline constexpr bool isOptional = false;
template <typename T>
inline constexpr bool isOptional<std::optional<T>> = true;

template <typename T>
DataType sqlTypeOf() {
  if constexpr (isOptional<T>) return sqlTypeOf<typename T::value_type>();
  if constexpr (IsTagged<T>)
    return T::typeId == TypeId::Array ? DataType::arrayOf(T::elementId) : T::typeId;
  if (std::same_as<T, Interval>) return TypeId::Interval;
  if (std::same_as<T, bool>) return TypeId::Boolean;
  if (std::same_as<T, std::int32_t>) return TypeId::Integer;
  if (std::same_as<T, std::int64_t>) return TypeId::BigInt;
  if (std::same_as<T, double>) return TypeId::Double;
  if (std::same_as<T, Decimal>) return TypeId::Decimal;
  if (std::same_as<T, Date>) return TypeId::Date;
  if (std::same_as<T, Bytes>) return TypeId::Varbinary;
  if (std::same_as<T, JsonText>) return TypeId::Json;
  return std::same_as<T, Timestamp> ? TypeId::Timestamp : TypeId::Varchar;
}

template <typename T>
class Reader {
 public:
  decltype(auto) read(const Vector& column, std::size_t slot) {
    if constexpr (std::same_as<T, bool>) {
      return column.data<std::int64_t>()[slot] != 0;
    } else if constexpr (std::same_as<T, Date>) {
      return Date(std::chrono::milliseconds(column.data<std::int64_t>()[slot]));
    } else if constexpr (std::same_as<T, Bytes> || std::same_as<T, JsonText>) {
      return T{column.data<std::string_view>()[slot]};
    } else if constexpr (IsTagged<T>) {
      return T{column.data<decltype(T::value)>()[slot]};
    } else if constexpr (std::same_as<T, Interval>) {
      return intervals::decode(column.data<std::string_view>()[slot]);
    } else {
      return column.data<T>()[slot];
    }
  }
};

template <typename T>
class Reader<std::optional<T>> {
 public:
  std::optional<T> read(const Vector& column, std::size_t slot) {
    if (column.nulls && column.nulls[slot]) return std::nullopt;
    return present_.read(column, slot);
  }

  void startBatch()
    requires std::derived_from<T, ParsedFromText>
  {
    present_.startBatch();
  }

 private:
  Reader<T> present_;
};

template <std::derived_from<ParsedFromText> T>
class Reader<T> {
 public:
  // Makes the next read() check the text again. A constant is thus checked once per batch.
  void startBatch() { slot_ = noSlot; }

  const T& read(const Vector& column, std::size_t slot) {
    if (slot != slot_) parse(column.data<std::string_view>()[slot], slot);
    return *parsed_;
  }

 private:
  static constexpr std::size_t noSlot = ~std::size_t{0};

  [[gnu::noinline]] void parse(std::string_view text, std::size_t slot) {
    if (!parsed_ || text != text_) {
      parsed_.emplace(text);
      text_ = text;
    }
    slot_ = slot;
  }

  std::optional<T> parsed_;
  std::string text_;
  std::size_t slot_ = noSlot;
};

template <typename T>
void write(VectorBuffer& out, std::size_t row, const T& value) {
  if constexpr (isOptional<T>) {
    value ? write(out, row, *value) : out.setNull(row);
  } else if constexpr (IsTagged<T>) {
    write(out, row, value.value);
  } else if constexpr (std::same_as<T, Interval>) {
    write(out, row, intervals::encode(value));
  } else if constexpr (std::same_as<T, std::string>) {
    out.set(row, std::string_view(value));
  } else if constexpr (std::same_as<T, Date>) {
    out.data<std::int64_t>()[row] = value.time_since_epoch().count();
  } else if constexpr (std::integral<T>) {
    out.data<std::int64_t>()[row] = value;
  } else {
    out.data<T>()[row] = value;
  }
}

template <typename Body, typename... Parameters>
class Typed final : public ScalarKernel {
 public:
  explicit Typed(Body body) : body_(std::move(body)) {}

  void run(std::span<const Vector> arguments, std::size_t count, VectorBuffer& out) override {
    out.reset(count);
    runRows(arguments.data(), count, out, std::index_sequence_for<Parameters...>());
  }

 private:
  template <std::size_t... I>
  void runRows([[maybe_unused]] const Vector* arguments, std::size_t count, VectorBuffer& out,
               std::index_sequence<I...> /*positions*/) {
    // The vectors are copied so that the compiler knows that writing a result cannot change them.
    [[maybe_unused]] const std::array<Vector, sizeof...(I)> columns{arguments[I]...};
    (startBatch(std::get<I>(readers_)), ...);
    const bool hasNulls = (... || (!isOptional<Parameters> && columns[I].nulls));
    for (std::size_t row = 0; row < count; ++row) {
      if (hasNulls && (... || (!isOptional<Parameters> && columns[I].isNull(row)))) {
        out.setNull(row);
      } else {
        write(out, row, body_(std::get<I>(readers_).read(columns[I], columns[I].indexes[row])...));
      }
    }
  }

  template <typename ParameterReader>
  static void startBatch([[maybe_unused]] ParameterReader& reader) {
    if constexpr (requires { reader.startBatch(); }) reader.startBatch();
  }

  Body body_;
  std::tuple<Reader<Parameters>...> readers_;
};

template <typename Body, typename Result, typename... Parameters>
ScalarFunction describe(ScalarInfo info, const Body& body,
                        const std::function<Result(Parameters...)>* /*signature*/) {
  if (!info.resultType) {
    info.resultType = [](std::span<const DataType>) { return sqlTypeOf<Result>(); };
  }
  return {.info = std::move(info),
          .parameters = {sqlTypeOf<std::decay_t<Parameters>>()...},
          .makeKernel = [body]() -> std::unique_ptr<ScalarKernel> {
            return std::make_unique<Typed<Body, std::decay_t<Parameters>...>>(body);
          },
          .takesZone = (... || std::same_as<std::decay_t<Parameters>, SessionZone>)};
}

}  // namespace kernel

// Makes a scalar function from the lambda `body`. Each call site gets its own copy of `body`, so a
// mutable lambda may keep state.
template <typename Body>
ScalarFunction scalar(ScalarInfo info, const Body& body) {
  using Signature = decltype(std::function(body));
  return kernel::describe(std::move(info), body, static_cast<const Signature*>(nullptr));
}

}  // namespace bennu
