// Tables over CSV and JSON lines, whose types are inferred from their values.
#include <absl/container/flat_hash_map.h>
#include <algorithm>
#include <mutex>

#include "base/common/limits.h"
#include "base/common/text.h"
#include "base/types/json_text.h"
#include "execution/copy/json_lines.h"
#include "execution/suppliers/layout_guess.h"
#include "execution/suppliers/outside_table.h"
#include "execution/suppliers/type_guess.h"

namespace bennu {
namespace {

const CopyStreams& noStreams() {
  static const auto* const none = new CopyStreams();
  return *none;
}

// A file has one order of day and month, which any of its dates may show.
void settleDateOrder(NamedFiles& files, const DateOrders& orders) {
  if (orders.dayFirst.empty() != orders.monthFirst.empty()) {
    files.options.isDayFirst = orders.monthFirst.empty();
  } else if (!orders.dayFirst.empty() || !orders.either.empty()) {
    fail(ErrorCode::IllegalData,
         "In {}, {}. Say which is right after the path: (DATEFORMAT 'dd/MM/yyyy') or (DATEFORMAT "
         "'MM/dd/yyyy').",
         files.name,
         orders.dayFirst.empty()
             ? fmt::format("'{}' could have its day or its month first", orders.either)
             : fmt::format("'{}' has its day first, and '{}' its month", orders.dayFirst,
                           orders.monthFirst));
  }
}

// Chooses the style under which most columns are numbers. A comma is a decimal one only where it
// cannot be the delimiter.
NumberStyle settleNumberStyle(NamedFiles& files, std::span<const TypeGuess> guesses,
                              char delimiter) {
  CopyOptions& options = files.options;
  const auto numbersUnder = [&](NumberStyle style) {
    return std::ranges::count_if(
        guesses, [&](const TypeGuess& guess) { return guess.type(style).isNumber(); });
  };
  const auto grouped = numbersUnder(NumberStyle::Grouped);
  const auto withComma = delimiter == ',' ? 0 : numbersUnder(NumberStyle::DecimalComma);
  NumberStyle style = withComma > grouped ? NumberStyle::DecimalComma : NumberStyle::Grouped;
  if (options.decimalSeparator == ',' || !options.thousands.empty()) {
    style = options.decimalSeparator == ',' ? NumberStyle::DecimalComma : NumberStyle::Grouped;
  } else if (numbersUnder(NumberStyle::Plain) >= std::max(grouped, withComma)) {
    return NumberStyle::Plain;
  } else if (grouped == withComma) {
    fail(ErrorCode::IllegalData,
         "In {}, the comma in a number could mark its decimals or its thousands. Say which after "
         "the path: (DECIMAL_SEPARATOR ',') or (THOUSANDS ',').",
         files.name);
  }
  options.decimalSeparator = style == NumberStyle::DecimalComma ? ',' : '.';
  options.thousands = style == NumberStyle::DecimalComma ? "." : ",";
  return style;
}

std::unique_ptr<Load> loadByName(const NamedFiles& files, const std::vector<std::string>& allNames,
                                 const LoadTarget& target, const Cancellation& cancellation) {
  const auto layoutOf = [&files, allNames](TextInput& input, const LoadTarget& wanted,
                                           const CopyOptions& options) {
    CsvLayout layout = guessLayout(input, options);
    const std::vector<std::string> names = fieldNamesOf(layout, options);
    files.requireSameColumns(input.name(), names, allNames);
    for (std::size_t i = 0; i < names.size(); ++i) layout.fields[i] = wanted.find(names[i]);
    return layout;
  };
  return openCsvLoad(files.paths, noStreams(), target, files.options, cancellation, layoutOf);
}

// Runs `take` and `work` on every thread of the pool until `take` returns false or one of them
// fails. Each thread has a state, and the calls of `take` do not overlap.
template <typename State, typename Take, typename Work>
void forEachPiece(WorkerPool& pool, std::vector<State>& states, const Take& take,
                  const Work& work) {
  std::mutex mutex;
  std::atomic<bool> hasFailed = false;
  pool.share(states.size(), [&](std::size_t worker) {
    const auto takeAlone = [&] {
      const std::scoped_lock lock(mutex);
      return !hasFailed && take(states[worker]);
    };
    try {
      while (takeAlone()) work(states[worker]);
    } catch (...) {
      hasFailed = true;
      throw;
    }
  });
}

std::vector<TypeGuess> guessCsvTypes(const OutsideTable& asText, const std::string& datePattern,
                                     WorkerPool& pool, const Cancellation& cancellation) {
  struct State {
    std::unique_ptr<Source::Reader> reader;
    std::vector<TypeGuess> guesses;
  };
  const std::unique_ptr<Load> load = asText.open(asText.columns, cancellation);
  const std::unique_ptr<Source> source = load->makeSource();
  std::vector<State> states(pool.parallelism());
  for (State& state : states) {
    state.reader = source->makeReader();
    while (state.guesses.size() < asText.columns.size()) state.guesses.emplace_back(datePattern);
  }
  forEachPiece(
      pool, states, [](State& state) { return state.reader->takeMorsel(); },
      [](State& state) {
        while (const Batch* batch = state.reader->read()) {
          for (std::size_t i = 0; i < state.guesses.size(); ++i) {
            for (std::size_t row = 0; row < batch->size; ++row) {
              if (!batch->columns[i].isNull(row))
                state.guesses[i].add(batch->columns[i].at<std::string_view>(row));
            }
          }
        }
      });
  for (const State& other : std::span(states).subspan(1)) {
    for (std::size_t i = 0; i < other.guesses.size(); ++i)
      states.front().guesses[i].merge(other.guesses[i]);
  }
  return std::move(states.front().guesses);
}

// What the values of one member of the objects have been.
struct MemberGuess {
  // The file, the line and the position on it at which the member first appears.
  using Place = std::tuple<std::size_t, std::int64_t, std::size_t>;

  void add(std::string_view value, bool isElement = false) {
    if (value == "null") return;
    if (value.starts_with('[') && !isElement) {
      hasList = true;
      for (const std::string_view element : json::elementsOf(value))
        add(element, /*isElement=*/true);
      return;
    }
    hasScalar |= !isElement;
    isNested |= value.starts_with('[') || value.starts_with('{');
    const bool isString = value.starts_with('"');
    const std::string text = isString ? json::unquote(value) : std::string(value);
    // An empty string is a value in JSON, and makes its column text.
    scalars.add(text::trimWhitespace(text).empty() ? value : text, isString);
  }

  void merge(const MemberGuess& other) {
    first = std::min(first, other.first);
    scalars.merge(other.scalars);
    hasScalar |= other.hasScalar;
    hasList |= other.hasList;
    isNested |= other.isNested;
  }

  [[nodiscard]] DataType type() const {
    if (isNested || (hasList && hasScalar)) return TypeId::Json;
    return hasList ? DataType::arrayOf(scalars.type()) : scalars.type();
  }

  Place first;
  TypeGuess scalars;
  bool hasScalar = false;
  bool hasList = false;
  bool isNested = false;
};

using MemberGuesses = absl::flat_hash_map<std::string, MemberGuess>;

void guessMembers(const JsonInput::Piece& piece, const CopyOptions& options, BadRows& badRows,
                  MemberGuesses& guesses) {
  std::string compact;
  JsonLines lines(piece);
  for (std::string_view line = lines.next(); !line.empty(); line = lines.next()) {
    try {
      std::size_t position = 0;
      for (const auto& [name, value] : membersOfLine(line, compact)) {
        auto guess = guesses.find(name);
        if (guess == guesses.end())
          guess = guesses
                      .emplace(name, MemberGuess{{piece.file.number, lines.number(), position},
                                                 TypeGuess(options.datePattern)})
                      .first;
        guess->second.add(value);
        ++position;
      }
    } catch (const SQLException& error) {
      badRows.report(piece.file, lines.number(), error, nullptr, "");
    }
    if (guesses.size() > limits::columns)
      fail(ErrorCode::LimitExceeded, "The objects in {} have more than {} different members.",
           piece.file.name, limits::columns);
  }
}

}  // namespace

RowSupplierPtr openCsvTable(NamedFiles files, WorkerPool& pool, const Cancellation& cancellation) {
  TextInput input(files.paths.front(), TextInput::readerOf(files.paths.front()), files.options,
                  cancellation);
  const CsvLayout layout = guessLayout(input, files.options);
  const std::vector<std::string> names = fieldNamesOf(layout, files.options);
  std::vector<OutsideTable::Field> fields;
  for (const std::string& name : names) fields.push_back({name, TypeId::Varchar});
  const auto makeTable = [&] {
    return std::make_shared<OutsideTable>(
        files.name, fields, files.dialect,
        [files, names](const LoadTarget& target, const Cancellation& running) {
          return loadByName(files, names, target, running);
        });
  };

  const std::vector<TypeGuess> guesses =
      guessCsvTypes(*makeTable(), files.options.datePattern, pool, cancellation);
  const NumberStyle style = settleNumberStyle(files, guesses, layout.dialect.delimiter);
  DateOrders orders;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    fields[i].type = guesses[i].type(style);
    if (fields[i].type.isTemporal()) orders.add(guesses[i].dateOrders());
  }
  settleDateOrder(files, orders);
  const std::shared_ptr<OutsideTable> table = makeTable();
  table->estimatedRows = files.estimateRows(fields.size());
  return table;
}

RowSupplierPtr openJsonTable(NamedFiles files, WorkerPool& pool, const Cancellation& cancellation) {
  struct State {
    JsonInput::Piece piece;
    MemberGuesses guesses;
  };
  JsonInput input(files.paths, noStreams(), files.options, cancellation);
  BadRows badRows(files.options.skipsBadRows);
  std::vector<State> states(pool.parallelism());
  forEachPiece(
      pool, states, [&](State& state) { return input.next(state.piece); },
      [&](State& state) { guessMembers(state.piece, files.options, badRows, state.guesses); });
  MemberGuesses guesses;
  for (State& state : states) {
    for (auto& [name, guess] : state.guesses) {
      if (guesses.contains(name)) {
        guesses.at(name).merge(guess);
      } else {
        guesses.emplace(name, std::move(guess));
      }
    }
  }
  std::vector<OutsideTable::Field> fields;
  DateOrders orders;
  for (const auto& [name, guess] : guesses) {
    fields.push_back({name, guess.type()});
    if (guess.type().scalarType().isTemporal()) orders.add(guess.scalars.dateOrders());
  }
  std::ranges::sort(fields, {},
                    [&](const OutsideTable::Field& field) { return guesses.at(field.name).first; });
  settleDateOrder(files, orders);
  const auto table = std::make_shared<OutsideTable>(
      files.name, fields, files.dialect,
      [files](const LoadTarget& target, const Cancellation& running) {
        return openJsonLoad(files.paths, noStreams(), target, files.options, running);
      });
  table->estimatedRows = files.estimateRows(2 * fields.size());
  return table;
}

}  // namespace bennu
