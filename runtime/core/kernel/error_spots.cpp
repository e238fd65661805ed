#include "runtime/core/kernel/error_spots.h"

#include <sys/stat.h>

#include <algorithm>

#include "gen/stack/spots.h"
#include "runtime/core/library.h"
#include "runtime/core/loading/scripts.h"
#include "runtime/interp/body.h"
#include "runtime/packed/folder.h"

namespace rvm {
namespace {

// What stands in the tree of `copy` where `wanted` stands in that of `original`.
const stack::Code* counterpart(const stack::Code& wanted, const stack::Code& original, const stack::Code& copy) {
  if (&original == &wanted) return &copy;
  for (size_t index = 0; index < std::min(original.children.size(), copy.children.size()); ++index) {
    const stack::Code* found = counterpart(wanted, original.children[index].get(), copy.children[index].get());
    if (found != nullptr) return found;
  }
  return nullptr;
}

bool is_same_code(const stack::Code& left, const stack::Code& right) {
  const auto is_same = [](const stack::Instruction& one, const stack::Instruction& other) {
    return one.opcode == other.opcode && one.a == other.a && one.b == other.b;
  };
  return left.names == right.names && std::ranges::equal(left.instructions, right.instructions, is_same);
}

std::optional<std::string> read_regular_file(const std::string& path) {
  struct stat status = {};
  return packed::stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) ? read_source_file(path) : std::nullopt;
}

Array& as_pair(syntax::Span span) { return Array::of(Value::fixnum(span.begin), Value::fixnum(span.end)); }

}  // namespace

Array* find_spot(const BacktraceFrame& frame) {
  if (frame.code == nullptr) return nullptr;
  const Script& script = frame.code->script();
  const std::optional<std::string> text = read_regular_file(script.absolute_path);
  if (!text) return nullptr;
  std::vector<stack::Spot> spots;
  stack::CompileOptions options;
  options.path = script.path;
  options.spots = &spots;
  const stack::Compilation compilation = compile_quietly(*text, options);
  if (!compilation.code) return nullptr;
  const stack::Code* copy = counterpart(frame.code->source(), *script.code, *compilation.code);
  if (copy == nullptr || !is_same_code(*copy, frame.code->source())) return nullptr;
  int index = copy->first_line;
  if (frame.instruction != nullptr) {
    const Body& body = frame.code->body();
    const std::vector<int32_t> indices = rtl::translate(*copy).lines;
    if (indices.size() != body.rtl.lines.size()) return nullptr;
    index = indices[body.index_of(frame.instruction)];
  }
  const stack::Spot& spot = spots[index];
  return &Array::of(String::make(*text, script.encoding), as_pair(spot.name), as_pair(spot.arguments),
                    as_pair(spot.operation));
}

}  // namespace rvm
