// Nodes that are being gathered for a list. Most lists are short, and those need no allocation.
#pragma once

#include <array>
#include <initializer_list>
#include <span>
#include <vector>

namespace rvm::syntax {

struct Node;

class NodeList {
 public:
  NodeList() = default;
  NodeList(std::initializer_list<Node*> nodes) {
    for (Node* node : nodes) push_back(node);
  }

  void push_back(Node* node) {
    if (size_ == few_.size()) many_.assign(few_.begin(), few_.end());
    if (size_ < few_.size()) {
      few_[size_] = node;
    } else {
      many_.push_back(node);
    }
    ++size_;
  }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Node* const* begin() const { return size_ <= few_.size() ? few_.data() : many_.data(); }
  Node* const* end() const { return begin() + size_; }
  Node* operator[](size_t index) const { return begin()[index]; }
  Node* front() const { return *begin(); }
  Node* back() const { return end()[-1]; }

 private:
  size_t size_ = 0;
  std::array<Node*, 6> few_ = {};
  std::vector<Node*> many_;  // All of them, once they are too many for `few_`.
};

}  // namespace rvm::syntax
