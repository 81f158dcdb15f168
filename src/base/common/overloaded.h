#pragma once

namespace bennu {

// Combines lambdas into one visitor for std::visit.
template <typename... Arms>
struct Overloaded : Arms... {
  using Arms::operator()...;
};
template <typename... Arms>
Overloaded(Arms...) -> Overloaded<Arms...>;

}  // namespace bennu
