// Literals: numbers, strings, regexps, ranges, arrays and hashes.
#include <algorithm>
#include <charconv>

#include "gen/stack/compiler.h"
#include "gen/syntax/characters.h"

namespace rvm::stack {

using syntax::Escapes;
using syntax::NodeKind;

namespace {

int64_t regexp_options(std::string_view flags) {
  int64_t options = 0;
  int64_t encoding = 0;  // The last one named wins.
  for (const char flag : flags) {
    switch (flag) {
      case 'i': options |= kRegexpIgnoreCase; break;
      case 'x': options |= kRegexpExtended; break;
      case 'm': options |= kRegexpMultiline; break;
      case 'n': encoding = kRegexpNoEncoding; break;
      case 'u': encoding = kRegexpUtf8; break;
      case 'e': encoding = kRegexpEucJp; break;
      case 's': encoding = kRegexpWindows31J; break;
      default: break;
    }
  }
  return options | encoding;
}

}  // namespace

// The literal for a number, symbol or string, or for `__ENCODING__`.
std::optional<uint32_t> Compiler::constant_literal(const Node& node) {
  Literal literal;
  switch (node.kind) {
    case NodeKind::Integer: literal = integer_literal(node.as<syntax::Integer>()); break;
    case NodeKind::Float:
      literal.kind = Literal::Kind::Float;
      literal.real = node.as<syntax::Float>().value;
      break;
    case NodeKind::Rational:
      literal.kind = Literal::Kind::Rational;
      literal.first = *constant_literal(*node.as<syntax::Rational>().numerator);
      literal.second = *constant_literal(*node.as<syntax::Rational>().denominator);
      break;
    case NodeKind::Imaginary:
      literal.kind = Literal::Kind::Imaginary;
      literal.first = *constant_literal(*node.as<syntax::Imaginary>().value);
      break;
    case NodeKind::Symbol:
      literal = text_literal(Literal::Kind::Symbol, node.as<syntax::Symbol>().name, node.as<syntax::Symbol>().escapes);
      break;
    case NodeKind::String:
      literal = text_literal(Literal::Kind::String, node.as<syntax::String>().bytes, node.as<syntax::String>().escapes);
      break;
    case NodeKind::SourceEncoding: literal = text_literal(Literal::Kind::Encoding, "", Escapes::Plain); break;
    default: return std::nullopt;
  }
  return out_.literal(std::move(literal));
}

Literal Compiler::integer_literal(const syntax::Integer& node) const {
  constexpr uint64_t kFixnumLimit = uint64_t{1} << 62;
  Literal literal;
  uint64_t magnitude = 0;
  const bool fits = std::from_chars(node.digits.begin(), node.digits.end(), magnitude, node.base).ec == std::errc();
  if (fits && magnitude < kFixnumLimit + (node.negative ? 1 : 0)) {
    literal.integer = static_cast<int64_t>(magnitude) * (node.negative ? -1 : 1);
  } else {
    literal.kind = Literal::Kind::BigInteger;
    literal.integer = node.base;
    literal.text.append(node.negative ? "-" : "").append(node.digits);
  }
  return literal;
}

Literal Compiler::text_literal(Literal::Kind kind, Text text, Escapes escapes) const {
  Literal literal;
  literal.kind = kind;
  literal.text = text;
  literal.encoding = escapes == Escapes::Unicode ? "UTF-8" : unit_.tree.encoding;
  if (escapes == Escapes::HighByte && syntax::character_set_of(literal.encoding) == syntax::CharacterSet::Ascii) {
    literal.encoding = "ASCII-8BIT";
  }
  if (kind == Literal::Kind::Symbol && std::ranges::all_of(text, syntax::is_ascii)) literal.encoding = "US-ASCII";
  return literal;
}

void Compiler::push_symbol(Text name) {
  out_.emit(Opcode::PushLiteral, out_.literal(text_literal(Literal::Kind::Symbol, name, Escapes::Plain)));
}

// For the compiler's own messages, which are ASCII.
void Compiler::push_frozen_string(Text text) {
  Literal literal = text_literal(Literal::Kind::String, text, Escapes::Plain);
  literal.encoding = "US-ASCII";
  out_.emit(Opcode::PushLiteral, out_.literal(std::move(literal)));
}

// For places where a string literal needs no copy.
void Compiler::frozen_value(const Node* node) {
  if (!node->is<syntax::String>()) return value(node);
  out_.emit(Opcode::PushLiteral, *constant_literal(*node));
}

void Compiler::compile_string(Text text, Escapes escapes) {
  const std::optional<bool> frozen = unit_.tree.frozen_string_literal;
  Literal literal = text_literal(Literal::Kind::String, text, escapes);
  literal.integer = frozen.has_value() ? 0 : 1;
  if (unit_.options.notes_string_origins && frozen.value_or(true)) {
    out_.emit(Opcode::PushString, out_.literal(std::move(literal)));
    return out_.emit(Primitive::note_string_origin);
  }
  out_.emit(frozen.value_or(false) ? Opcode::PushLiteral : Opcode::PushString, out_.literal(std::move(literal)));
}

// `joining` takes the Strings.
void Compiler::compile_interpolation(List parts, Opcode joining) {
  const uint32_t base = out_.depth();
  if (!parts[0]->is<syntax::String>()) {
    // The result starts out in the source's encoding.
    count_line_at(*parts[0]);
    out_.emit(Opcode::PushLiteral, out_.literal(text_literal(Literal::Kind::String, "", Escapes::Plain)));
  }
  for (const Node* part : parts) {
    if (out_.depth() - base == kMostOperands) out_.emit(Opcode::Interpolate, kMostOperands);
    if (const auto* code = syntax::node_cast<syntax::Interpolation>(part)) {
      value(code->body);
      out_.emit(Opcode::ToString);
    } else {
      frozen_value(part);
    }
  }
  out_.emit(joining, out_.depth() - base);
}

// As the last element of `[1, **options]` may.
static bool may_be_no_keywords(const syntax::Node& node) {
  const auto* hash = syntax::node_cast<syntax::Hash>(&node);
  const auto is_splat = [](const syntax::Node* element) { return element->is<syntax::DoubleSplat>(); };
  return hash && hash->keywords && std::ranges::all_of(hash->elements, is_splat);
}

void Compiler::compile_regexp(const syntax::Regexp& node) {
  const int64_t options = regexp_options(node.flags);
  const auto checked_literal = [&](const syntax::String& source, bool is_part) {
    Literal literal = text_literal(Literal::Kind::Regexp, source.bytes, is_part ? source.escapes : Escapes::Plain);
    literal.integer = options;
    if (unit_.options.check_regexp == nullptr) return literal;
    RegexpReport report = unit_.options.check_regexp(literal, is_part);
    syntax::Diagnostics& diagnostics = unit_.tree.diagnostics;
    if (!report.error.empty()) diagnostics.fail(node.span, std::move(report.error));
    for (const auto& [message, verbose_only] : report.warnings) {
      verbose_only ? diagnostics.warn_if_verbose(node.span, message) : diagnostics.warn(node.span, message);
    }
    return literal;
  };
  if (const auto* source = syntax::node_cast<syntax::String>(node.source)) {
    return out_.emit(Opcode::PushLiteral, out_.literal(checked_literal(*source, false)));
  }
  const List parts = node.source->as<syntax::InterpolatedString>().parts;
  for (const Node* part : parts) {
    const auto* code = syntax::node_cast<syntax::Interpolation>(part);
    const Node* text = code != nullptr ? code->body : part;
    if (text != nullptr && text->is<syntax::String>()) checked_literal(text->as<syntax::String>(), true);
  }
  const bool is_once = syntax::is_one_of('o', node.flags);
  const Label done = out_.new_label();
  if (is_once) begin_once(done);
  compile_interpolation(parts, Opcode::NewArray);
  out_.push_integer(options);
  out_.emit(Primitive::new_regexp);
  if (is_once) out_.emit(Primitive::once_store);
  out_.bind(done);
}

// Goes to `done` with the value from an earlier run, or on with the slot that `once_store` takes.
void Compiler::begin_once(Label done) {
  const uint32_t slot = once_slots_++;
  out_.push_integer(slot);
  out_.emit(Primitive::once_value);
  out_.emit(Opcode::Pick, 0);
  out_.branch(Opcode::JumpIf, done);
  out_.emit(Opcode::Pop);
  out_.push_integer(slot);
}

void Compiler::compile_range(const syntax::Range& node) {
  const auto is_fixnum = [&](const Node* end) {
    const auto* integer = syntax::node_cast<syntax::Integer>(end);
    return integer && integer_literal(*integer).kind == Literal::Kind::Integer;
  };
  const auto is_string = [](const Node* end) { return syntax::node_cast<syntax::String>(end) != nullptr; };
  if ((is_fixnum(node.left) && is_fixnum(node.right)) || (is_string(node.left) && is_string(node.right))) {
    Literal range;
    range.kind = Literal::Kind::Range;
    range.integer = node.exclusive;
    range.first = *constant_literal(*node.left);
    range.second = *constant_literal(*node.right);
    return out_.emit(Opcode::PushLiteral, out_.literal(std::move(range)));
  }
  value(node.left);
  value(node.right);
  out_.emit(Opcode::NewRange, node.exclusive);
}

// Plain elements are gathered in runs. The first run is the array, and later runs and splats are appended to it.
void Compiler::compile_array(List elements) {
  if (!elements.empty() && may_be_no_keywords(*elements.back())) {
    compile_array(elements.first(elements.size() - 1));
    value(elements.back());
    return out_.emit(Primitive::append_keywords);
  }
  if (!elements.empty() && elements[0]->is<syntax::Splat>()) count_line_at(*elements[0]);
  size_t next = 0;
  for (bool is_first = true; is_first || next < elements.size(); is_first = false) {
    if (!is_first && elements[next]->is<syntax::Splat>()) {
      value(elements[next++]->as<syntax::Splat>().value);
    } else {
      uint32_t count = 0;
      for (; count < kMostOperands && next < elements.size() && !elements[next]->is<syntax::Splat>(); ++count) {
        value(elements[next++]);
      }
      out_.emit(Opcode::NewArray, count);
    }
    if (!is_first) out_.emit(Primitive::append_splat);
  }
}

void Compiler::compile_hash(List elements) {
  size_t next = 0;
  for (bool is_first = true; is_first || next < elements.size(); is_first = false) {
    if (!is_first && elements[next]->is<syntax::DoubleSplat>()) {
      value(elements[next++]->as<syntax::DoubleSplat>().value);
    } else {
      uint32_t count = 0;
      for (; count < kMostOperands && next < elements.size() && elements[next]->is<syntax::Pair>(); count += 2) {
        const auto& pair = elements[next++]->as<syntax::Pair>();
        if (pair.key->is<syntax::String>()) count_line_at(pair);
        frozen_value(pair.key);
        value(pair.value);
      }
      out_.emit(Opcode::NewHash, count);
    }
    if (!is_first) out_.emit(Primitive::merge_splat);
  }
}

}  // namespace rvm::stack
