#pragma once

#include <bennu/result_set.h>

#include <cstddef>
#include <iterator>
#include <tuple>
#include <utility>

namespace bennu {

// The result of Connection::query. It is a range of tuples that can be iterated over only once.
template <typename... Columns>
class Rows {
 public:
  using Row = std::tuple<Columns...>;

  class Iterator {
   public:
    using value_type = Row;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    explicit Iterator(Rows* rows) : rows_(rows) {}

    Row operator*() const { return rows_->read(std::index_sequence_for<Columns...>()); }
    Iterator& operator++() {
      rows_->onRow_ = rows_->results_.next();
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t /*end*/) const { return !rows_->onRow_; }

   private:
    Rows* rows_ = nullptr;
  };

  explicit Rows(ResultSet results) : results_(std::move(results)) {}

  // Returns an iterator at the first row that no iterator has advanced past.
  Iterator begin() {
    if (!onRow_) onRow_ = results_.next();
    return Iterator(this);
  }
  [[nodiscard]] std::default_sentinel_t end() const { return {}; }

 private:
  template <std::size_t... Index>
  [[nodiscard]] Row read(std::index_sequence<Index...> /*columns*/) const {
    return Row{results_.get<Columns>(static_cast<int>(Index) + 1)...};
  }

  ResultSet results_;
  bool onRow_ = false;
};

}  // namespace bennu
