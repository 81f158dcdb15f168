#pragma once

#include <cstddef>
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
  // Notes that the column `label`, among `width` columns, is picked or renamed by its position.
  void addPosition(const std::string& label, std::size_t width) {
    positions_.push_back({label, width});
  }

  [[nodiscard]] bool meanTheSameAs(const NameUses& other) const;

 private:
  struct Name {
    std::string text;
    int level = 0;

    bool operator==(const Name&) const = default;
  };
  struct Position {
    std::string label;
    std::size_t width = 0;
  };

  std::vector<Name> names_;
  std::vector<Position> positions_;
};

}  // namespace bennu
