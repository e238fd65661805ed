// The C for a value, and for one operation.
#pragma once

#include <map>
#include <unordered_map>

#include "jit/emit/emit.h"

namespace rvm::jit {

// A test that reads no memory is written out wherever it is used, which spares the C compiler a variable.
inline bool is_written_in_place(const Node& node) {
  return node.representation == Representation::Truth && node.op != Op::Phi && node.reads == 0 && !node.is_constant();
}

Word word_of(const Node& constant);

class Expressions {
 public:
  Expressions(const Function& function, std::vector<Word>& constants);

  std::string operand(const Node* node);
  std::string operation(const Node& node);  // From its row in ops.def.
  std::string from_table(Word word);

 private:
  std::string type_test(const Node& node);
  std::string expand(const Node& node, std::string_view code);

  std::vector<Word>& constants_;
  std::map<Word, size_t> table_indices_;
  std::vector<uint32_t> numbers_;  // By node id, without the gaps that removed nodes left.
};

}  // namespace rvm::jit
