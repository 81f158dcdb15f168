#include "interfaces/python/values.h"

#include <bennu/protocol.h>
#include <bennu/sql_exception.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include "interfaces/python/errors.h"

namespace nb = nanobind;

namespace bennu::python {
namespace {

// The stable ABI has no functions for these types, so their constructors are called. The references
// are never given back, because the interpreter may be gone when static objects are destroyed.
struct Classes {
  static nb::handle find(const char* module, const char* name) {
    return nb::object(nb::module_::import_(module).attr(name)).release();
  }

  nb::handle datetime = find("datetime", "datetime");
  nb::handle date = find("datetime", "date");
  nb::handle utc = find("datetime", "UTC");
  nb::handle decimal = find("decimal", "Decimal");
  nb::handle uuid = find("uuid", "UUID");
  nb::handle adapt = find("bennu._values", "adapt");
  nb::handle interval = find("bennu._values", "interval_of");
  nb::handle timeOfDay = find("bennu._values", "time_of");
};

// A static initialiser would deadlock if an import let a second thread in.
const Classes& classes() {
  static const Classes* found = nullptr;
  if (!found) found = new Classes;
  return *found;
}

std::string_view textOf(nb::handle text) {
  Py_ssize_t length = 0;
  const char* bytes = PyUnicode_AsUTF8AndSize(text.ptr(), &length);
  if (!bytes) throw nb::python_error();
  return {bytes, static_cast<std::size_t>(length)};
}

// Calls `take` with the C++ value that a Python object stands for.
template <typename Take>
void visitValue(nb::handle value, Dialect dialect, const Take& take) {
  PyObject* object = value.ptr();
  if (value.is_none()) return take(std::nullopt);
  if (PyBool_Check(object)) return take(object == Py_True);
  if (PyLong_CheckExact(object)) {
    int overflow = 0;
    const std::int64_t whole = PyLong_AsLongLongAndOverflow(object, &overflow);
    return overflow == 0 ? take(whole) : take(Decimal(textOf(nb::str(value))));
  }
  if (PyUnicode_Check(object)) return take(textOf(value));
  if (PyFloat_Check(object)) return take(PyFloat_AsDouble(object));
  if (PyBytes_Check(object)) {
    const auto bytes = nb::borrow<nb::bytes>(value);
    return take(std::as_bytes(std::span(bytes.c_str(), bytes.size())));
  }
  if (nb::isinstance(value, classes().decimal)) return take(Decimal(textOf(nb::str(value))));
  if (PyList_Check(object)) return take(nb::borrow<nb::list>(value));
  if (nb::isinstance<Timestamp>(value)) return take(nb::cast<const Timestamp&>(value));
  if (nb::isinstance<TypedText>(value)) return take(nb::cast<const TypedText&>(value));
  visitValue(classes().adapt(value, dialect == Dialect::Postgres), dialect, take);
}

Array arrayOf(const nb::list& values, Dialect dialect) {
  std::vector<Array::Element> elements;
  for (const nb::handle value : values) {
    visitValue(value, dialect, [&]<typename T>(const T& element) {
      if constexpr (std::same_as<T, nb::list>) {
        failUsage("An array cannot hold arrays.");
      } else if constexpr (std::same_as<T, std::nullopt_t>) {
        elements.emplace_back();
      } else if constexpr (std::same_as<T, TypedText>) {
        elements.emplace_back(element.text);
      } else if constexpr (std::same_as<T, std::string_view>) {
        elements.emplace_back(std::string(element));
      } else if constexpr (std::same_as<T, std::span<const std::byte>>) {
        elements.emplace_back(std::vector(element.begin(), element.end()));
      } else {
        elements.emplace_back(element);
      }
    });
  }
  return elements;
}

nb::object dateOrDatetime(const Timestamp& instant, int type, Dialect dialect) {
  namespace chrono = std::chrono;
  constexpr Timestamp first(chrono::sys_days(chrono::year(1) / 1 / 1));
  constexpr Timestamp end(chrono::sys_days(chrono::year(10000) / 1 / 1));
  if (instant < first || instant >= end)
    throw SQLException(201, "22008", "Python's dates have only the years 1 to 9999.", 0, 0,
                       {.postgresState = "22008"});
  const auto time = instant.toSysTime<chrono::microseconds>();
  const chrono::sys_days midnight = chrono::floor<chrono::days>(time);
  const chrono::year_month_day date(midnight);
  const int year(date.year());
  const unsigned month(date.month());
  const unsigned day(date.day());
  if (type == Types::LocalDate) return classes().date(year, month, day);
  const chrono::hh_mm_ss clock(time - midnight);
  const bool hasZone = dialect == Dialect::Postgres && type != Types::LocalTimestamp;
  return classes().datetime(year, month, day, clock.hours().count(), clock.minutes().count(),
                            clock.seconds().count(), clock.subseconds().count(),
                            hasZone ? classes().utc : nb::handle(Py_None));
}

nb::object listOf(const Array& array, int elementType, Dialect dialect) {
  const auto convert = [&]<typename T>(const T& element) -> nb::object {
    if constexpr (std::same_as<T, std::monostate>) {
      return nb::none();
    } else if constexpr (std::same_as<T, Decimal>) {
      return classes().decimal(element.toString());
    } else if constexpr (std::same_as<T, Timestamp>) {
      return dateOrDatetime(element, elementType, dialect);
    } else if constexpr (std::same_as<T, std::vector<std::byte>>) {
      return nb::bytes(element.data(), element.size());
    } else {
      return elementType == Types::Uuid ? classes().uuid(element) : nb::cast(element);
    }
  };
  nb::list values;
  for (const Array::Element& element : array.elements())
    values.append(std::visit(convert, element));
  return values;
}

bool isArrayType(int type) {
  constexpr int furthestFromBase = 100;
  const int element = type - Types::ArrayBase;
  return std::abs(element) < furthestFromBase || element == Types::VarbinaryEncoded ||
         (element >= Types::Json && element <= Types::Uuid);
}

}  // namespace

void bindValue(PreparedStatement& statement, int index, nb::handle value, Dialect dialect) {
  visitValue(value, dialect, [&]<typename T>(const T& converted) {
    if constexpr (std::same_as<T, nb::list>) {
      statement.setArray(index, arrayOf(converted, dialect));
    } else if constexpr (std::same_as<T, TypedText>) {
      protocol::setParameter(statement, index,
                             {.declaredType = converted.type, .bytes = converted.text});
    } else {
      statement.set(index, converted);
    }
  });
}

nb::object readValue(const ResultSet& row, int column, int type, Dialect dialect) {
  if (row.isNull(column)) return nb::none();
  switch (type) {
    case Types::Boolean: return nb::bool_(row.getBoolean(column));
    case Types::TinyInt:
    case Types::SmallInt:
    case Types::Integer:
    case Types::BigInt:
    case Types::UnsignedTinyInt:
    case Types::UnsignedSmallInt:
    case Types::UnsignedInt:
    case Types::UnsignedLong: return nb::int_(row.getLong(column));
    case Types::Float:
    case Types::Double:
    case Types::UnsignedFloat:
    case Types::UnsignedDouble: return nb::float_(row.getDouble(column));
    case Types::Decimal: return classes().decimal(row.getStringView(column));
    case Types::Binary:
    case Types::Varbinary:
    case Types::VarbinaryEncoded: {
      const std::vector<std::byte> bytes = row.getBytes(column);
      return nb::bytes(bytes.data(), bytes.size());
    }
    case Types::Date:
    case Types::Time:
    case Types::Timestamp:
    case Types::UnsignedDate:
    case Types::UnsignedTime:
    case Types::UnsignedTimestamp:
    case Types::LocalDate:
    case Types::LocalTimestamp: return dateOrDatetime(row.getTimestamp(column), type, dialect);
    case Types::LocalTime: return classes().timeOfDay(row.getTimeOfDay(column).count());
    case Types::Interval: {
      const auto [months, days, microseconds] = row.getInterval(column);
      return classes().interval(months, days, microseconds);
    }
    case Types::Uuid: return classes().uuid(row.getStringView(column));
    default: break;
  }
  if (isArrayType(type)) return listOf(row.getArray(column), type - Types::ArrayBase, dialect);
  const std::string_view text = row.getStringView(column);
  return nb::str(text.data(), text.size());
}

}  // namespace bennu::python
