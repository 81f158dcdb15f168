#include "storage/codec/mapped_row.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "base/common/bytes.h"
#include "base/common/text.h"
#include "base/types/key_codec.h"

namespace bennu::mapped {
namespace {

// Once there are more spans than this, later key columns are no longer used to narrow them.
constexpr std::size_t maxSpans = 250'000;

// Returns the number of bytes that a value of the type takes, or zero if that varies.
std::size_t widthOf(const DataType& type) {
  if (type.isFloating()) return type.id == TypeId::Float ? sizeof(float) : sizeof(double);
  if (type.physical() == Physical::Int64) return type.integerWidth();
  return type.isVariableWidth() ? 0 : type.length;
}

bool isLittleEndian(const Table& view, ColumnId column) {
  return std::ranges::count(view.as<ViewDefinition>().mapping->littleEndian, column) > 0;
}

class RowParser {
 public:
  RowParser(const Table& view, std::string_view key) : view_(view), key_(key) {}

  // Parses `columns` from `bytes` into their positions in `row`. A view's column ids count from 1.
  void parse(std::string_view bytes, const std::vector<ColumnId>& columns,
             std::vector<Value>& row) const {
    bool hasMore = true;
    for (const ColumnId id : columns) {
      const Column& column = view_.column(id);
      const bool isPresent = !bytes.empty() || (hasMore && widthOf(column.type) == 0);
      row[id - 1] = isPresent ? take(bytes, column, id == columns.back(), hasMore) : Value();
      hasMore &= isPresent;
      if (!isPresent && !column.isNullable) refuse(column, "is missing");
    }
    if (!bytes.empty() && !columns.empty())
      refuse(view_.column(columns.back()), "has more bytes after it");
  }

 private:
  // Consumes one column's value. Sets `hasMore` to false if the bytes end where a separator was
  // due.
  Value take(std::string_view& bytes, const Column& column, bool isLast, bool& hasMore) const {
    const DataType& type = column.type;
    std::size_t width = widthOf(type);
    if (width > bytes.size()) refuse(column, "ends too early");
    const bool isSeparated = width == 0 && !isLast;
    if (width == 0) width = isLast ? bytes.size() : std::min(bytes.find('\0'), bytes.size());
    const std::string_view taken = takeBytes(bytes, width);
    if (isSeparated) hasMore = !bytes.empty();
    if (isSeparated && hasMore) bytes.remove_prefix(1);

    if (type.physical() != Physical::Bytes) return numberOf(std::string(taken), column);
    if (type.isText() && !text::isValidUtf8(taken))
      refuse(column, "is not UTF-8. Declare it as VARBINARY");
    return Value(type.id == TypeId::Char ? text::trimRight(taken) : taken);
  }

  [[nodiscard]] Value numberOf(std::string bytes, const Column& column) const {
    if (isLittleEndian(view_, column.id)) std::ranges::reverse(bytes);
    const std::uint64_t bits = loadBigEndian(bytes.data(), bytes.size());
    const DataType& type = column.type;
    if (type.id == TypeId::Boolean) return Value::boolean(bits != 0);
    if (type.isUnsigned && bits >> (8 * bytes.size() - 1) != 0)
      refuse(column, "is out of the range of its type");
    if (type.id == TypeId::Float)
      return Value(double{std::bit_cast<float>(static_cast<std::uint32_t>(bits))});
    if (type.id == TypeId::Double) return Value(std::bit_cast<double>(bits));
    const std::size_t unused = 64 - 8 * bytes.size();
    return Value(static_cast<std::int64_t>(bits << unused) >> unused);
  }

  [[noreturn]] void refuse(const Column& column, std::string_view problem) const {
    fail(ErrorCode::IllegalData, "The entry with the key x'{}' does not fit the view {}: {} {}.",
         text::excerpt(text::toHex(key_)), view_.name.toSql(), quoteIfNeeded(column.name), problem);
  }

  const Table& view_;
  std::string_view key_;
};

// Turns a set of keys in Bennu's encoding into spans of keys in the other program's encoding.
class SpanFinder {
 public:
  explicit SpanFinder(const Table& view) : view_(view) {}

  void add(const KeySet& keys, std::size_t position, const std::string& prefix) {
    const std::vector<KeyPart>& parts = view_.layout.key;

    if (keys.isEverything() || position == parts.size() || spans_.size() > maxSpans)
      return addSpan(prefix, {});
    const KeyPart& part = parts[position];
    for (const KeySet::Interval& interval : keys.intervals()) {
      const std::optional<std::string> point =
          interval.isPoint() ? pointOf(interval, part) : std::nullopt;
      if (!point) {
        addRange(prefix, interval.span, part);
      } else if (position + 1 == parts.size()) {
        spans_.push_back({prefix + *point, prefix + *point + '\0'});
      } else if (widthOf(part.type) > 0) {
        add(interval.rest, position + 1, prefix + *point);
      } else {
        spans_.push_back({prefix + *point, prefix + *point + '\0'});
        add(interval.rest, position + 1, prefix + *point + '\0');
      }
    }
  }

  std::vector<KeySpan> finish() {
    std::ranges::sort(spans_, {}, &KeySpan::low);
    std::vector<KeySpan> merged;
    for (KeySpan& span : spans_) {
      if (span.isEmpty()) continue;
      if (merged.empty() || !isBelow(span.low, merged.back().high)) {
        merged.push_back(std::move(span));
      } else if (!merged.back().high.empty() && isBelow(merged.back().high, span.high)) {
        merged.back().high = span.high;
      }
    }
    return merged;
  }

 private:
  void addSpan(const std::string& prefix, const KeySpan& span) {
    spans_.push_back(span.under(prefix));
  }

  // Returns the other program's encoding of the interval's single value, or nothing if that value
  // could be encoded in more than one way.
  [[nodiscard]] std::optional<std::string> pointOf(const KeySet::Interval& interval,
                                                   const KeyPart& part) const {
    std::string encoded;
    interval.appendPoint(encoded);
    std::string_view rest = encoded;
    const Value value = readKeyPart(rest, part);
    if (value.isNull() || part.type.isFloating() || part.type.id == TypeId::Boolean)
      return std::nullopt;

    const std::size_t width = widthOf(part.type);
    std::string bytes;
    if (part.type.physical() == Physical::Bytes) {
      bytes = value.as<std::string_view>();
      if (bytes.size() < width) bytes.resize(width, part.type.isText() ? ' ' : '\0');
      return bytes;
    }
    appendBigEndian(bytes, value.as<std::int64_t>(), width);
    if (isLittleEndian(view_, part.column)) std::ranges::reverse(bytes);
    return bytes;
  }

  void addRange(const std::string& prefix, KeySpan span, const KeyPart& part) {
    if (part.isNullable) {
      if (!span.low.starts_with(valueMarker)) return addSpan(prefix, {});
      span = {span.low.substr(1), span.high.starts_with(valueMarker) ? span.high.substr(1) : ""};
    }
    if (part.type.physical() == Physical::Bytes && part.type.id != TypeId::Char)
      return addSpan(prefix, rangeOfBytes(span));
    const bool isOrdered =
        (part.type.isIntegral() || part.type.isTemporal()) && !isLittleEndian(view_, part.column);
    if (!isOrdered) return addSpan(prefix, {});

    // Bennu inverts the sign bit and the other program does not, so in that program's order the
    // negative numbers come last.
    const std::string zero = "\x80";
    const auto flipped = [](std::string bound) {
      bound.resize(std::max<std::size_t>(bound.size(), 1));
      bound.front() = static_cast<char>(bound.front() ^ '\x80');
      return bound;
    };
    const bool reachesZero = isBelow(zero, span.high);
    if (span.low < zero)
      addSpan(prefix,
              {flipped(span.low), reachesZero || span.high == zero ? "" : flipped(span.high)});
    if (reachesZero)
      addSpan(prefix,
              {flipped(std::max(span.low, zero)), span.high.empty() ? zero : flipped(span.high)});
  }

  // The two encodings agree up to the first byte that Bennu uses as an escape or a terminator.
  static KeySpan rangeOfBytes(const KeySpan& span) {
    const auto plainPart = [](const std::string& bound) {
      return bound.substr(0, bound.find_first_of(std::string_view("\0\1", 2)));
    };
    const std::string high = plainPart(span.high);
    return {plainPart(span.low), high == span.high ? high : high + '\2'};
  }

  const Table& view_;
  std::vector<KeySpan> spans_;
};

}  // namespace

bool canHave(const DataType& type) {
  if (type.isFromPostgres()) return false;
  return type.physical() == Physical::Int64 || type.isFloating() || type.isText() ||
         type.isBinary();
}

void decodeRow(const Table& view, std::string_view key, std::string_view value,
               std::vector<Value>& row) {
  std::vector<ColumnId> keyColumns;
  for (const KeyPart& part : view.layout.key) keyColumns.push_back(part.column);
  row.resize(view.columns.size());
  const RowParser parser(view, key);
  parser.parse(key, keyColumns, row);
  parser.parse(value, view.layout.values, row);
}

std::vector<KeySpan> spansOf(const Table& view, const KeySet& keys) {
  SpanFinder finder(view);
  finder.add(keys, 0, "");
  return finder.finish();
}

}  // namespace bennu::mapped
