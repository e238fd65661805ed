// A set of code points, as sorted ranges that neither overlap nor touch.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

namespace rvm::pattern {

class CodeSet {
 public:
  struct Range {
    uint32_t first;
    uint32_t last;

    bool operator==(const Range&) const = default;
  };

  static constexpr uint32_t kLast = UINT32_MAX;

  CodeSet() = default;
  CodeSet(std::initializer_list<Range> ranges) : ranges_(ranges) {}

  const std::vector<Range>& ranges() const { return ranges_; }
  bool empty() const { return ranges_.empty(); }
  bool contains(uint32_t code) const;
  bool overlaps(Range range) const;
  bool operator==(const CodeSet&) const = default;

  void add(Range range);
  void add(uint32_t code) { add(Range{code, code}); }
  void add(const CodeSet& other);
  CodeSet inverse() const;
  CodeSet intersection(const CodeSet& other) const;

 private:
  std::vector<Range> ranges_;
};

}  // namespace rvm::pattern
