// The functions that exist only with OVER.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace bennu {

enum class WindowKind : std::uint8_t {
  RowNumber,
  Rank,
  DenseRank,
  PercentRank,
  CumeDist,
  Ntile,
  Lag,
  Lead,
  FirstValue,
  LastValue,
  NthValue,
  Aggregate,
};

struct WindowFunction {
  std::string_view name;
  WindowKind kind;
  std::string_view parameterText;  // The parameter list as users see it.
  std::size_t minArguments;
  std::size_t maxArguments;
  std::string_view summary;
};

inline constexpr auto windowFunctions = std::to_array<WindowFunction>({
    {"ROW_NUMBER", WindowKind::RowNumber, "", 0, 0, "The row's place in its partition, from 1."},
    {"RANK", WindowKind::Rank, "", 0, 0, "The place of the row's first peer."},
    {"DENSE_RANK", WindowKind::DenseRank, "", 0, 0, "The place of its group of peers."},
    {"PERCENT_RANK", WindowKind::PercentRank, "", 0, 0, "(RANK - 1) / (rows - 1)."},
    {"CUME_DIST", WindowKind::CumeDist, "", 0, 0, "The share of rows up to its last peer."},
    {"NTILE", WindowKind::Ntile, "n", 1, 1, "Which of n nearly equal parts it is in."},
    {"LAG", WindowKind::Lag, "value [, n [, default]]", 1, 3,
     "The value n rows before. n defaults to 1."},
    {"LEAD", WindowKind::Lead, "value [, n [, default]]", 1, 3,
     "The value n rows after. n defaults to 1."},
    {"FIRST_VALUE", WindowKind::FirstValue, "value", 1, 1, "The value in the frame's first row."},
    {"LAST_VALUE", WindowKind::LastValue, "value", 1, 1, "The value in the frame's last row."},
    {"NTH_VALUE", WindowKind::NthValue, "value, n", 2, 2, "The value in the frame's nth row."},
});

// One bound of a window frame. The enumerators are in the order of the rows that they refer to.
enum class FrameEdge : std::uint8_t {
  PartitionStart,
  Preceding,
  CurrentRow,
  Following,
  PartitionEnd
};

}  // namespace bennu
