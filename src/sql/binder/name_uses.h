#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace bennu {

// Records what the column names and positions in the text of a view stand for. A view is bound anew
// for each statement, so DDL compares the records from before and after it, to find whether a name
// has come to mean another column.
class NameUses {
 public:
  // `level` is the number of queries between the name and the query whose column it is.
  void addName(const std::string& name, int level) { names_.push_back({name, level}); }
  // Notes that one of the columns with these labels is picked or renamed by its position.
  void addPosition(std::span<const std::string> labels, std::size_t index);

  [[nodiscard]] bool meanTheSameAs(const NameUses& other) const;

 private:
  struct Name {
    std::string text;
    int level = 0;

    bool operator==(const Name&) const = default;
  };
  struct Position {
    std::string label;
    std::size_t namesakes = 0;  // The number of columns that have the label.
    std::size_t width = 0;
  };

  std::vector<Name> names_;
  std::vector<Position> positions_;
};

}  // namespace bennu
