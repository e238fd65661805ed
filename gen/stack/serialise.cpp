// Stack code as bytes. Numbers are variable-length, and each child is a run of bytes that can be skipped unread.
//
// The bytes come from this same build and are trusted. One `transfer` for each structure serves both directions.
#include <algorithm>
#include <bit>
#include <type_traits>

#include "gen/stack/code.h"
#include "gen/stack/opcodes.h"

namespace rvm::stack {
namespace {

template <class T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;

void transfer(auto& stream, Instruction& instruction) {
  stream.fields(instruction.opcode, instruction.starts_statement, instruction.line);
  if (info(instruction.opcode).a != OperandKind::None) stream.fields(instruction.a);
  if (info(instruction.opcode).b != OperandKind::None) stream.fields(instruction.b);
}

void transfer(auto& stream, Literal& literal) {
  stream.fields(literal.kind, literal.integer, literal.real, literal.text, literal.encoding, literal.first,
                literal.second);
}

void transfer(auto& stream, Call& call) {
  stream.fields(call.name, call.positional_count, call.keywords, call.flags, call.block);
}

void transfer(auto& stream, Parameters::Keyword& keyword) { stream.fields(keyword.required); }

void transfer(auto& stream, Parameters& list) {
  stream.fields(list.required, list.optional, list.rest, list.post, list.keywords, list.keyword_rest, list.block,
                list.refuses_keywords, list.trailing_comma, list.forwarding, list.implicit, list.lazy_block);
}

void transfer(auto& stream, Handler& handler) {
  stream.fields(handler.kind, handler.begin, handler.end, handler.target, handler.target_end, handler.depth,
                handler.local);
}

void transfer(auto& stream, CaseTable::Entry& entry) { stream.fields(entry.literal, entry.target); }

void transfer(auto& stream, CaseTable& table) { stream.fields(table.entries, table.otherwise); }

void transfer(auto& stream, Code& code) {
  stream.fields(code.kind, code.name, code.first_line, code.last_line, code.parameters, code.locals, code.instructions,
                code.names, code.literals, code.calls, code.children, code.handlers, code.case_tables);
}

constexpr unsigned kMoreBit = 0x80;

class Writer {
 public:
  void fields(auto&... values) { (write(values), ...); }
  std::string take() { return std::move(bytes_); }

 private:
  [[gnu::always_inline]] void write_number(uint64_t number) {
    for (; number >= kMoreBit; number >>= 7) bytes_ += static_cast<char>(number | kMoreBit);
    bytes_ += static_cast<char>(number);
  }

  void write_text(std::string_view text) {
    write_number(text.size());
    bytes_ += text;
  }

  void write(double& real) { write_number(std::bit_cast<uint64_t>(real)); }
  void write(std::string& text) { write_text(text); }

  void write(Child& child) {
    write_text(child.name());
    write_text(serialise(child.get()));
  }

  template <class T>
  void write(std::vector<T>& items) {
    write_number(items.size());
    for (T& item : items) write(item);
  }

  template <class T>
  void write(T& value) {
    if constexpr (Number<T>) {
      write_number(static_cast<uint64_t>(value));
    } else {
      transfer(*this, value);
    }
  }

  std::string bytes_;
};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : next_(bytes.data()) {}
  void fields(auto&... values) { (read(values), ...); }

 private:
  uint64_t read_number() {
    uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
      const uint64_t byte = static_cast<unsigned char>(*next_++);
      number |= (byte % kMoreBit) << shift;
      if (byte < kMoreBit) return number;
    }
  }

  std::string_view read_text() {
    const size_t size = read_number();
    next_ += size;
    return {next_ - size, size};
  }

  void read(double& real) { real = std::bit_cast<double>(read_number()); }
  void read(std::string& text) { text = read_text(); }

  void read(std::vector<Child>& children) {
    const size_t count = read_number();
    children.reserve(count);
    while (children.size() < count) {
      std::string name(read_text());
      children.emplace_back(std::move(name), read_text());
    }
  }

  template <class T>
  void read(std::vector<T>& items) {
    items.resize(read_number());
    for (T& item : items) read(item);
  }

  template <class T>
  void read(T& value) {
    if constexpr (Number<T>) {
      value = static_cast<T>(read_number());
    } else {
      transfer(*this, value);
    }
  }

  const char* next_;
};

bool assigns_ivars(const Code& code) {
  return std::ranges::count(code.instructions, Opcode::SetIvar, &Instruction::opcode) != 0 ||
         std::ranges::any_of(code.children, [](const Child& child) { return assigns_ivars(child.get()); });
}

}  // namespace

Child::Child(std::unique_ptr<Code> code) : name_(code->name), code_(std::move(code)) {}

Child::Child(std::string name, std::string_view serialised) : name_(std::move(name)), serialised_(serialised) {}

const Code& Child::get() const {
  if (!code_) code_ = deserialise(serialised_);
  return *code_;
}

bool uses_block(const Code& code) {
  const auto may_use = [](const Instruction& instruction) {
    return instruction.opcode == Opcode::Yield || instruction.opcode == Opcode::Super;
  };
  const auto inner_uses = [](const Child& child) { return child.get().kind == CodeKind::Block && child.uses_block(); };
  return code.parameters.block || std::ranges::any_of(code.instructions, may_use) ||
         std::ranges::any_of(code.children, inner_uses);
}

bool Child::uses_block() const { return own_bytes_ ? packed_code_uses_block_ : stack::uses_block(get()); }

void Child::pack_methods() {
  if (code_->kind != CodeKind::Method) {
    for (Child& child : code_->children) child.pack_methods();
  } else {
    may_assign_ivars_ = assigns_ivars(*code_);
    packed_code_uses_block_ = stack::uses_block(*code_);
    const std::string bytes = serialise(*code_);
    own_bytes_ = std::make_unique<char[]>(bytes.size());
    serialised_ = {own_bytes_.get(), bytes.copy(own_bytes_.get(), bytes.size())};
    code_.reset();
  }
}

std::string serialise(const Code& code) {
  Writer writer;
  writer.fields(const_cast<Code&>(code));  // Only read: `transfer` takes a mutable reference for the Reader's sake.
  return writer.take();
}

std::unique_ptr<Code> deserialise(std::string_view bytes) {
  auto code = std::make_unique<Code>();
  Reader(bytes).fields(*code);
  return code;
}

}  // namespace rvm::stack
