// Hands the parser's outline of a text to the Ruby half of Ripper, which turns it into events.
#include "gen/syntax/outline.h"
#include "runtime/core/boot.h"
#include "runtime/core/encoding/encoding.h"
#include "runtime/core/library.h"
#include "runtime/core/loading/scripts.h"

namespace rvm {
namespace {

constexpr std::string_view kTokenNames[] = {
#define TOKEN(name, description) #name,
#define PUNCTUATION(name, spelling, state) #name,
#define KEYWORD(name, spelling, state) "Keyword",
#include "gen/syntax/tokens.def"
};

constexpr std::string_view kFormNames[] = {
#define FORM(name) #name,
#include "gen/syntax/forms.def"
};

constexpr std::string_view kStateNames[] = {"Begin",    "Item", "Class", "Optional", "Argument",
                                            "Variable", "End",  "Dot",   "Name"};
constexpr std::string_view kRemarkNames[] = {"error", "bad_token", "warn", "warning"};

template <class Enum>
Value name_in(std::span<const std::string_view> names, Enum value) {
  return intern(names[static_cast<size_t>(value)]);
}

// One Array for each of: kind, text, offset, line, column, and the lexer's state before.
Array& lexeme_table(const syntax::Outline& outline, const syntax::Source& source, EncodingId encoding) {
  Array& table = Array::make();
  for (int field = 0; field < 6; ++field) table.push(Array::make(static_cast<long>(outline.lexemes().size())));
  const syntax::Offset start = outline.lexemes().empty() ? 0 : outline.lexemes().front().span.begin;
  for (const syntax::Lexeme& lexeme : outline.lexemes()) {
    const int line = source.line_at(lexeme.span.begin);
    const Value row[] = {lexeme.is_variable ? "Variable"_sym : name_in(kTokenNames, lexeme.kind),
                         String::make(source.text(lexeme.span), encoding),
                         Value::fixnum(lexeme.span.begin),
                         Value::fixnum(line),
                         Value::fixnum(lexeme.span.begin - std::max(start, source.line_span(line).begin)),
                         name_in(kStateNames, lexeme.state_before)};
    for (long field = 0; field < table.size(); ++field) table[field].as<Array>().push(row[field]);
  }
  return table;
}

// A construct is [form, *children], and a token is its index among the lexemes.
Array& constructs(const syntax::Outline& outline) {
  Array& stack = Array::make();
  for (const syntax::Step& step : outline.steps()) {
    if (step.form == syntax::Form::Token) {
      stack.push(Value::fixnum(step.operand));
      continue;
    }
    Array& construct = Array::make(step.operand + 1L);
    construct.push(name_in(kFormNames, step.form));
    construct.append(stack.values().last(step.operand));
    stack.resize(stack.size() - step.operand);
    stack.push(construct);
  }
  return stack;
}

// Each is [kind, message, the number of lexemes read by then, begin, end].
Array& remarks(const syntax::Outline& outline, EncodingId encoding) {
  Array& list = Array::make();
  for (const syntax::Remark& remark : outline.remarks()) {
    list.push(Array::of(name_in(kRemarkNames, remark.kind), String::make(remark.message, encoding),
                        Value::fixnum(static_cast<long>(remark.lexemes_read)), Value::fixnum(remark.span.begin),
                        Value::fixnum(remark.span.end)));
  }
  return list;
}

// The text is compiled too, since some errors show only then.
Array& outline_of(String& text, String& encoding_name, int first_line) {
  syntax::Outline outline;
  stack::CompileOptions options;
  options.first_line = first_line;
  options.encoding = encoding_name.view();
  options.outline = &outline;
  const std::string name = compile_quietly(text.view(), options).encoding;
  const std::optional<EncodingId> encoding = find_encoding(name);
  if (!encoding) raise_error(classes.ArgumentError, "unknown encoding name: {}", name);
  if (!is_ascii_compatible(*encoding)) raise_error(classes.ArgumentError, "{} is not ASCII compatible", name);
  const syntax::Source source("", text.view(), first_line);
  return Array::of(lexeme_table(outline, source, *encoding), constructs(outline), remarks(outline, *encoding),
                   String::make(name));
}

}  // namespace

void define_ripper() {
  define_primitive("outline_of", outline_of);
  load_embedded("ext/ripper/parser.rb");
}

}  // namespace rvm
