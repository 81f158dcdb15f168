#include "base/types/key_codec.h"

#include <gtest/gtest.h>

#include <limits>
#include <random>

#include "base/common/text.h"
#include "base/types/decimal_math.h"
#include "base/types/value_text.h"
#include "storage/codec/row_key.h"
#include "storage/codec/row_value.h"

namespace bennu {
namespace {

// Generates random values, favouring NULL, empty text, zero bytes, extremes and shared prefixes.
class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(seed) {}

  KeyPart keyPart() {
    return {.type = allTypes()[below(allTypes().size())].type,
            .isNullable = below(2) == 0,
            .isDescending = below(2) == 0};
  }

  Value value(const KeyPart& part) {
    if (part.isNullable && below(6) == 0) return {};
    switch (part.type.physical()) {
      case Physical::Int64: return Value(whole(part.type));
      case Physical::Double: return Value(floating(part.type));
      case Physical::Decimal: return Value(decimalNumber());
      case Physical::Timestamp:
        return Value(Timestamp(whole(TypeId::Integer), pick({0, 1, 255, 256, 999'999'999})));
      case Physical::Bytes: break;
    }
    std::string bytes(below(4), '\0');
    for (char& byte : bytes) byte = pick({'\0', '\1', '\2', 'a', '\xFE', '\xFF'});
    return Value(bytes);
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }

  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  std::int64_t whole(const DataType& type) {
    const std::int64_t any = static_cast<std::int64_t>(random_()) >> below(64);
    return std::clamp(pick<std::int64_t>({any, any, 0, -1, 255, 256, INT64_MIN, INT64_MAX}),
                      type.lowest(), type.highest());
  }

  double floating(const DataType& type) {
    using Limits = std::numeric_limits<double>;
    const auto any = std::bit_cast<double>(random_());
    const double value =
        pick({any, any, 0.0, -0.0, 1.5, -1.5, Limits::infinity(), -Limits::infinity(),
              Limits::quiet_NaN(), -Limits::quiet_NaN(), Limits::denorm_min()});
    return type.id == TypeId::Float ? static_cast<float>(value) : value;
  }

  Decimal decimalNumber() {
    const auto any = static_cast<Int128>(((UInt128{random_()} << 64) | random_()) >> 1);
    const auto unscaled =
        pick<Int128>({0, 1, 10, 15, 150, 99, any % decimal::powersOfTen[below(39)]});
    return Decimal(below(2) == 0 ? unscaled : -unscaled, pick({0, 1, 2, 3, 38, 60}));
  }

  std::mt19937_64 random_;
};

std::string encode(const KeyPart& part, const Value& value) {
  std::string key;
  appendKeyPart(key, part, value);
  return key;
}

bool precedes(const KeyPart& part, const Value& left, const Value& right) {
  if (left.isNull() || right.isNull()) return !right.isNull();
  return withPhysical(part.type.physical(), [&]<typename T>() {
    return part.isDescending ? isLess(right.as<T>(), left.as<T>())
                             : isLess(left.as<T>(), right.as<T>());
  });
}

bool ties(const KeyPart& part, const Value& one, const Value& other) {
  return !precedes(part, one, other) && !precedes(part, other, one);
}

constexpr std::uint64_t trials = 50'000;

TEST(KeyCodec, BytesSortAsValuesDoAndNoneIsAPrefixOfAnother) {
  for (std::uint64_t trial = 0; trial < trials; ++trial) {
    Generator generator(trial);
    const KeyPart part = generator.keyPart();
    const Value left = generator.value(part);
    const Value right = generator.value(part);
    const std::string leftKey = encode(part, left);
    const std::string rightKey = encode(part, right);
    ASSERT_EQ(leftKey < rightKey, precedes(part, left, right)) << "trial " << trial;
    ASSERT_EQ(leftKey.starts_with(rightKey), ties(part, left, right)) << "trial " << trial;
  }
}

TEST(KeyCodec, ReadsBackWhatWasWrittenAndStopsAtItsEnd) {
  for (std::uint64_t trial = 0; trial < trials; ++trial) {
    Generator generator(trial);
    const KeyPart part = generator.keyPart();
    const Value value = generator.value(part);
    const std::string key = encode(part, value) + "rest";
    std::string_view read = key;
    std::string_view skipped = key;
    ASSERT_TRUE(ties(part, readKeyPart(read, part), value)) << "trial " << trial;
    takeKeyPart(skipped, part);
    ASSERT_EQ(read, "rest") << "trial " << trial;
    ASSERT_EQ(skipped, "rest") << "trial " << trial;
  }
}

TEST(RowValue, FieldsReadBackAndMissingOnesShowTheDefault) {
  for (std::uint64_t trial = 0; trial < trials; ++trial) {
    Generator generator(trial);
    KeyPart part = generator.keyPart();
    part.isNullable = true;
    VectorBuffer written(part.type.physical());
    written.append(generator.value(part));
    std::string value;
    startRowValue(value, 1);
    for (const ColumnId column : {1, 40, 5000}) appendField(value, column, written.view(), 0);

    Column column{.id = 40, .type = part.type, .defaultValue = generator.value(part)};
    std::string_view fields = fieldsOf(value);
    VectorBuffer read(part.type.physical());
    readFields({&fields, 1}, column, read);
    ASSERT_TRUE(read.view().valueAt(0).isIdenticalTo(written.view().valueAt(0)))
        << "trial " << trial;
    column.id = 41;
    readFields({&fields, 1}, column, read);
    ASSERT_TRUE(read.view().valueAt(0).isIdenticalTo(column.defaultValue)) << "trial " << trial;
  }
}

// Checks the bytes that docs/internals/storage-format.md annotates. A database that was written in
// this format must always stay readable.
TEST(StorageFormat, KeysAndValuesHaveTheDocumentedBytes) {
  const RowLayout layout{.saltBuckets = 4,
                         .key = {{1, TypeId::Varchar},
                                 {2, TypeId::Integer, false, true},
                                 {3, TypeId::Decimal, true},
                                 {4, TypeId::Varchar, true}}};
  RowKeyBuilder key;
  key.start(layout);
  key.add(layout.key[0], Value("eu"));
  key.add(layout.key[1], Value(std::int64_t{7}));
  key.add(layout.key[2], Value(Decimal("19.90")));
  key.add(layout.key[3], Value());
  EXPECT_EQ(text::toHex(key.finish()), "01006575007ffffff801038002145b00");

  VectorBuffer numbers(Physical::Int64);
  numbers.append(Value(std::int64_t{300}));
  numbers.append(Value());
  VectorBuffer texts(Physical::Bytes);
  texts.append(Value("ok"));
  std::string value;
  startRowValue(value, 1'709'288'430'000);
  appendField(value, 5, numbers.view(), 0);
  appendField(value, 6, texts.view(), 0);
  appendField(value, 8, numbers.view(), 1);
  EXPECT_EQ(text::toHex(value), "b09987f98d0115d8041b026f6b20");
}

}  // namespace
}  // namespace bennu
