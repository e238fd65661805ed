#include "runtime/interp/backtrace.h"

#include <algorithm>

#include "runtime/interp/body.h"
#include "runtime/interp/call.h"
#include "runtime/interp/code.h"
#include "runtime/interp/convert.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/array.h"
#include "runtime/object/error.h"
#include "runtime/object/module_details.h"
#include "runtime/object/string.h"

namespace rvm {
namespace {

constexpr long kBeforeStatement = 1;  // A tag on a captured instruction's address.

const Method* method_of(Value subject) {
  return subject.is<Code>() ? subject.as<Code>().method() : &subject.as<Method>();
}

bool is_user_code(Value subject) {
  const Code* code = subject.try_as<Code>();
  return code != nullptr && !code->script().is_hidden;
}

// Not a block within one. The block of `define_method` is a method's body.
bool is_whole_method(Value subject) {
  const Method* method = method_of(subject);
  return method != nullptr && (!subject.is<Code>() || method->code == &subject.as<Code>() ||
                               subject.as<Code>().outline().kind == stack::CodeKind::Method);
}

bool is_method(Value subject, const Module* owner, std::initializer_list<Symbol> names) {
  const Method* method = subject.is_nil() ? nullptr : method_of(subject);
  return method != nullptr && method->owner == owner && std::ranges::count(names, method->original_name) != 0;
}

// These call a method that the program chose.
bool is_relay(Value subject) {
  return is_method(subject, classes.Enumerator, {"each"_sym}) ||
         is_method(subject, classes.Kernel, {"public_send"_sym}) || is_method(subject, classes.Method, {"call"_sym}) ||
         is_method(subject, classes.UnboundMethod, {"bind_call"_sym});
}

bool is_never_shown(const Method& method) {
  const Symbol name = method.original_name;
  if (name == "method_missing"_sym || name == "const_missing"_sym) return true;
  // CRuby does these in an instruction, without a frame.
  if (name == "<<"_sym) return method.owner == classes.String || method.owner == classes.Array;
  if (name == "[]"_sym || name == "[]="_sym) return method.owner == classes.Hash;
  return name == "raise"_sym && (method.owner == classes.Kernel || method.owner->attached == Value(classes.Kernel));
}

// Picks out the frames that CRuby would have, given the activations from the outermost inwards.
class Resolver {
 public:
  void add(Value subject, long position) {
    const auto* instruction = reinterpret_cast<const Insn*>(position & ~kBeforeStatement);
    if (is_user_code(subject)) {
      const bool is_yielded_to = walked_ != nullptr && !is_whole_method(subject);
      if (Method* each = is_yielded_to ? find_method(*walked_, "each"_sym) : nullptr) show(each);
      place_.script = &subject.as<Code>().script();
      place_.line = (position & kBeforeStatement) != 0 ? statement_line(subject.as<Code>(), instruction)
                                                       : subject.as<Code>().line_at(instruction);
      place_.code = &subject.as<Code>();
      place_.instruction = instruction;
      show(subject);
    } else if (is_shown(subject)) {
      show(method_of(subject));
    }
    if (Module* klass = walked_without_each(subject)) walked_ = klass;
    caller_ = subject;
  }

  std::vector<BacktraceFrame> frames;

 private:
  const Method* last_shown() const { return frames.empty() ? nullptr : method_of(frames.back().subject); }

  void show(Value subject) {
    place_.subject = subject;
    frames.push_back(place_);
    walked_ = nullptr;
  }

  // Enumerable has loops of its own for these classes, where CRuby calls `each`.
  Module* walked_without_each(Value subject) const {
    const Method* outer = last_shown();
    if (outer == nullptr || !outer->builtin || outer->owner != classes.Enumerable || !is_whole_method(subject)) {
      return nullptr;
    }
    const Symbol name = method_of(subject)->original_name;
    if (name == "map_fixnums"_sym) return classes.Range;
    return name == "element"_sym || name == "each_with_index"_sym || name == "inject"_sym ? classes.Array : nullptr;
  }

  bool is_within_enumeration() const {
    const Method* outer = last_shown();
    return outer != nullptr && outer->builtin && inherits(*outer->owner, *classes.Enumerable);
  }

  bool is_shown(Value subject) const {
    const Method* method = method_of(subject);
    if (!is_whole_method(subject) || is_never_shown(*method)) return false;
    if (is_user_code(caller_) || is_relay(caller_)) return true;
    if (method->original_name == "initialize"_sym) {
      const Method* outer = last_shown();
      if (outer == nullptr || !outer->builtin) return false;
      return outer->original_name == "new"_sym ||
             (outer->original_name == "open"_sym && inherits(*method->owner, *classes.IO));
    }
    if (method->original_name != "each"_sym || !is_within_enumeration()) return false;
    return method->owner != classes.Enumerator ||
           !is_method(caller_, classes.Enumerator, {"with_index"_sym, "with_object"_sym});
  }

  BacktraceFrame place_;
  Value caller_;
  Module* walked_ = nullptr;  // The class whose `each` an Enumerable method is doing without.
};

}  // namespace

int statement_line(Code& code, const Insn* instruction) {
  const Body& body = code.body();
  const auto lines = body.rtl.statement_lines;
  const uint32_t position = body.index_of(instruction);
  const auto found = std::ranges::lower_bound(lines, position, {}, &Body::Rtl::StatementLine::position);
  return found != lines.end() && found->position == position ? found->line : code.line_at(instruction);
}

Array& capture_backtrace(RvmLink* top, long limit) {
  Array& captured = Array::make(Array::kMaxEmbedded);
  for (ActivationWalker walker(top); limit > 0 && walker.next();) {
    if (is_outside_call != nullptr && is_outside_call(*walker)) continue;
    captured.push(walker->native != nullptr ? Value(walker->native) : Value(walker->code));
    const long tag = is_before_statement != nullptr && is_before_statement(*walker) ? kBeforeStatement : 0;
    captured.push(Value::fixnum(reinterpret_cast<long>(walker->instruction) | tag));
    if (walker->code != nullptr && is_user_code(walker->code)) --limit;
  }
  return captured;
}

std::vector<BacktraceFrame> resolve_backtrace(Array& captured) {
  Resolver resolver;
  for (long index = captured.size() - 2; index >= 0; index -= 2) {
    resolver.add(captured[index], captured[index + 1].as_fixnum());
  }
  std::ranges::reverse(resolver.frames);
  return std::move(resolver.frames);
}

std::string BacktraceFrame::label() const {
  if (subject.is<Code>()) return subject.as<Code>().label();
  const auto& method = subject.as<Method>();
  Module* owner = method.original_owner != nullptr ? method.original_owner : method.owner;
  const char separator = owner->is_singleton() ? '.' : '#';
  if (owner->is_singleton()) owner = owner->attached.try_as<Module>();
  if (owner == nullptr || !owner->details->name_is_permanent) return base_label();
  return module_name(*owner) + separator + base_label();
}

std::string BacktraceFrame::base_label() const {
  if (!subject.is<Code>()) return std::string(name_of(subject.as<Method>().original_name));
  const Code* home = &subject.as<Code>();
  while (home->parent() != nullptr) home = home->parent();
  return home->outline().kind == stack::CodeKind::Method ? home->outline().name : home->label();
}

std::string BacktraceFrame::text() const {
  if (script == nullptr) return fmt::format("{}:in '{}'", stringify(global_cell("$0"_sym).value).view(), label());
  if (line == 0) return fmt::format("{}:in '{}'", script->path, label());
  return fmt::format("{}:{}:in '{}'", script->path, line, label());
}

}  // namespace rvm
