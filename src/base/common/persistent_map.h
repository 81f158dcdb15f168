#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

namespace bennu {

// A sorted map that is copied in constant time. It is an AVL tree of immutable nodes, and a change
// copies only the path to the changed node, so copies share the rest. Different threads may use
// different copies at once.
template <typename Key, typename Mapped>
class PersistentMap {
  struct Node;
  using NodePtr = std::shared_ptr<const Node>;

 public:
  using Entry = std::pair<Key, Mapped>;

  // Visits the entries in key order. It stays valid if the map changes, and does not see the
  // change.
  class Iterator {
   public:
    explicit Iterator(NodePtr root) : root_(std::move(root)) { descend(root_.get()); }

    const Entry& operator*() const { return *path_.back()->entry; }
    bool operator==(std::default_sentinel_t /*end*/) const { return path_.empty(); }
    Iterator& operator++() {
      const Node* done = path_.back();
      path_.pop_back();
      descend(done->right.get());
      return *this;
    }

   private:
    void descend(const Node* node) {
      for (; node; node = node->left.get()) path_.push_back(node);
    }

    NodePtr root_;
    std::vector<const Node*> path_;
  };

  [[nodiscard]] Iterator begin() const { return Iterator(root_); }
  [[nodiscard]] std::default_sentinel_t end() const { return {}; }
  [[nodiscard]] bool empty() const { return !root_; }

  // Returns null if the key is absent.
  [[nodiscard]] const Mapped* find(const Key& key) const {
    for (const Node* node = root_.get(); node;) {
      const auto order = key <=> node->entry->first;
      if (order == 0) return &node->entry->second;
      node = order < 0 ? node->left.get() : node->right.get();
    }
    return nullptr;
  }
  [[nodiscard]] bool contains(const Key& key) const { return find(key) != nullptr; }
  [[nodiscard]] const Mapped& at(const Key& key) const {
    if (const Mapped* found = find(key)) return *found;
    throw std::out_of_range("PersistentMap::at");
  }

  void set(Key key, Mapped value) {
    root_ = inserted(root_, std::make_shared<const Entry>(std::move(key), std::move(value)));
  }
  void erase(const Key& key) {
    if (contains(key)) root_ = erased(root_, key);
  }

 private:
  using EntryPtr = std::shared_ptr<const Entry>;

  struct Node {
    NodePtr left;
    EntryPtr entry;
    NodePtr right;
    int height = 1;
  };

  static int heightOf(const NodePtr& node) { return node ? node->height : 0; }

  static NodePtr makeNode(NodePtr left, EntryPtr entry, NodePtr right) {
    const int height = 1 + std::max(heightOf(left), heightOf(right));
    return std::make_shared<const Node>(
        Node{std::move(left), std::move(entry), std::move(right), height});
  }

  // Joins two subtrees whose heights differ by at most two.
  static NodePtr balanced(const NodePtr& left, const EntryPtr& entry, const NodePtr& right) {
    if (heightOf(left) > heightOf(right) + 1) {
      const NodePtr& inner = left->right;
      if (heightOf(left->left) >= heightOf(inner))
        return makeNode(left->left, left->entry, makeNode(inner, entry, right));
      return makeNode(makeNode(left->left, left->entry, inner->left), inner->entry,
                      makeNode(inner->right, entry, right));
    }
    if (heightOf(right) > heightOf(left) + 1) {
      const NodePtr& inner = right->left;
      if (heightOf(right->right) >= heightOf(inner))
        return makeNode(makeNode(left, entry, inner), right->entry, right->right);
      return makeNode(makeNode(left, entry, inner->left), inner->entry,
                      makeNode(inner->right, right->entry, right->right));
    }
    return makeNode(left, entry, right);
  }

  static NodePtr inserted(const NodePtr& node, const EntryPtr& entry) {
    if (!node) return makeNode(nullptr, entry, nullptr);
    const auto order = entry->first <=> node->entry->first;
    if (order < 0) return balanced(inserted(node->left, entry), node->entry, node->right);
    if (order > 0) return balanced(node->left, node->entry, inserted(node->right, entry));
    return makeNode(node->left, entry, node->right);
  }

  // Requires that the key is present.
  static NodePtr erased(const NodePtr& node, const Key& key) {
    const auto order = key <=> node->entry->first;
    if (order < 0) return balanced(erased(node->left, key), node->entry, node->right);
    if (order > 0) return balanced(node->left, node->entry, erased(node->right, key));
    if (!node->right) return node->left;
    const Node* successor = node->right.get();
    while (successor->left) successor = successor->left.get();
    return balanced(node->left, successor->entry, erased(node->right, successor->entry->first));
  }

  NodePtr root_;
};

}  // namespace bennu
