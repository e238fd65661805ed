// Stack code as bytes. Numbers are variable-length, and each child is a record that can be skipped unread: its size,
// its traits, its name and the instance variables that it assigns, and then its outline and its tables.
//
// The bytes come from this same build and are trusted. One `transfer` for each structure serves both directions.
#include <algorithm>
#include <bit>
#include <cstring>
#include <type_traits>
#include <utility>

#include "gen/stack/code.h"
#include "gen/stack/opcodes.h"

namespace rvm::stack {
namespace {

template <class T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;

void transfer(auto& stream, Instruction& instruction) {
  stream.head_of(instruction);
  if (info(instruction.opcode).a != OperandKind::None) stream.fields(instruction.a);
  if (info(instruction.opcode).b != OperandKind::None) stream.fields(instruction.b);
}

void transfer(auto& stream, Literal& literal) {
  stream.fields(literal.kind, literal.integer, literal.text, literal.encoding);
  if (literal.kind == Literal::Kind::Float) stream.fields(literal.real);
  if (literal.kind >= Literal::Kind::Range) stream.fields(literal.first, literal.second);
}

void transfer(auto& stream, Call& call) {
  stream.fields(call.positional_count, call.keywords, call.flags);
  stream.index_or_none(call.name);
  stream.index_or_none(call.block);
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

void transfer_outline(auto& stream, Code& code) {
  stream.fields(code.kind, code.first_line, code.last_line, code.parameters, code.locals, code.children);
}

void transfer_tables(auto& stream, Code& code) {
  stream.line = code.first_line;
  stream.fields(code.instructions, code.names, code.literals, code.calls, code.handlers, code.case_tables);
}

constexpr unsigned kMoreBit = 0x80;
constexpr size_t kLongestNumber = 10;

// An instruction starts with one byte for its opcode and these. Its line follows only if that has changed.
constexpr unsigned kStartsStatement = 0x80;
constexpr unsigned kChangesLine = 0x40;
static_assert(std::size(kOpcodes) <= kChangesLine);

using RecordSize = uint32_t;

class Writer {
 public:
  void fields(auto&... values) { (write(values), ...); }
  void index_or_none(uint32_t index) { write_number(index + 1); }

  void head_of(const Instruction& instruction) {
    const bool changes_line = std::exchange(line, instruction.line) != instruction.line;
    write_byte(static_cast<unsigned>(instruction.opcode) | (instruction.starts_statement ? kStartsStatement : 0) |
               (changes_line ? kChangesLine : 0));
    if (changes_line) write_number(static_cast<uint32_t>(line));
  }

  // The code is only read: `transfer` takes a mutable reference for the Reader's sake.
  void write_code(const Code& code) {
    transfer_outline(*this, const_cast<Code&>(code));
    transfer_tables(*this, const_cast<Code&>(code));
  }

  void write(const Child& child) {
    if (const std::string_view packed = child.bytes(); !packed.empty()) {
      used_ += packed.copy(room_for(packed.size()), packed.size());
      return;
    }
    const size_t start = used_;
    used_ += sizeof(RecordSize);
    uint8_t traits = 0;
    for (const Child::Trait trait : Child::kTraits) traits |= child.has(trait) ? trait : 0;
    write_byte(traits);
    write_text(child.name());
    std::vector<std::string_view> ivars;
    child.collect_assigned_ivars(ivars);
    write_number(ivars.size());
    for (const std::string_view name : ivars) write_text(name);
    write_code(child.get());
    const auto size = static_cast<RecordSize>(used_ - start);
    std::memcpy(bytes_.data() + start, &size, sizeof size);
  }

  std::string_view bytes() const { return {bytes_.data(), used_}; }

  int32_t line = 0;

 private:
  char* room_for(size_t count) {
    if (used_ + count > bytes_.size()) bytes_.resize(2 * (used_ + count) + 512);
    return bytes_.data() + used_;
  }

  void write_byte(unsigned byte) {
    *room_for(1) = static_cast<char>(byte);
    ++used_;
  }

  void write_number(uint64_t number) {
    char* next = room_for(kLongestNumber);
    for (; number >= kMoreBit; number >>= 7) *next++ = static_cast<char>(number | kMoreBit);
    *next++ = static_cast<char>(number);
    used_ = next - bytes_.data();
  }

  void write_text(std::string_view text) {
    write_number(text.size());
    used_ += text.copy(room_for(text.size()), text.size());
  }

  void write(double& real) { write_number(std::bit_cast<uint64_t>(real)); }
  void write(std::string& text) { write_text(text); }
  void write(Child& child) { write(std::as_const(child)); }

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

  std::vector<char> bytes_;
  size_t used_ = 0;
};

class Reader {
 public:
  explicit Reader(const char* bytes) : next(bytes) {}
  static Reader at_name_in(const char* record) { return Reader(record + sizeof(RecordSize) + 1); }

  void fields(auto&... values) { (read(values), ...); }
  void index_or_none(uint32_t& index) { index = static_cast<uint32_t>(read_number()) - 1; }

  void head_of(Instruction& instruction) {
    const unsigned byte = static_cast<unsigned char>(*next++);
    if ((byte & kChangesLine) != 0) line = static_cast<int32_t>(read_number());
    instruction.opcode = static_cast<Opcode>(byte % kChangesLine);
    instruction.starts_statement = (byte & kStartsStatement) != 0;
    instruction.line = line;
  }

  uint64_t read_number() {
    uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
      const uint64_t byte = static_cast<unsigned char>(*next++);
      number |= (byte % kMoreBit) << shift;
      if (byte < kMoreBit) return number;
    }
  }

  std::string_view read_text() {
    const size_t size = read_number();
    next += size;
    return {next - size, size};
  }

  const char* next;
  int32_t line = 0;

 private:
  void read(double& real) { real = std::bit_cast<double>(read_number()); }
  void read(std::string& text) { text = read_text(); }

  void read(std::vector<Child>& children) {
    const size_t count = read_number();
    children.reserve(count);
    while (children.size() < count) {
      children.emplace_back(next);
      RecordSize size = 0;
      std::memcpy(&size, next, sizeof size);
      next += size;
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
};

template <class... Items>
void release(std::vector<Items>&... tables) {
  ((tables = std::vector<Items>()), ...);
}

}  // namespace

Child::Child(std::unique_ptr<Code> code) : code_(std::move(code)), stays_whole_(true), traits_(traits_of(*code_)) {}

Child::Child(const char* record) : record_(record), traits_(record[sizeof(RecordSize)]) {}

void Child::pack() {
  Writer writer;
  writer.write(std::as_const(*this));
  own_record_ = std::make_unique_for_overwrite<char[]>(writer.bytes().size());
  std::ranges::copy(writer.bytes(), own_record_.get());
  record_ = own_record_.get();
  code_.reset();
  stays_whole_ = false;
}

std::string_view Child::bytes() const {
  RecordSize size = 0;
  if (record_ != nullptr) std::memcpy(&size, record_, sizeof size);
  return {record_, size};
}

std::string_view Child::name() const {
  return record_ != nullptr ? Reader::at_name_in(record_).read_text() : code_->name;
}

void Child::collect_assigned_ivars(std::vector<std::string_view>& names) const {
  if (!has(kAssignsIvars)) return;
  if (record_ != nullptr) {
    Reader reader = Reader::at_name_in(record_);
    reader.read_text();
    for (uint64_t count = reader.read_number(); count > 0; --count) names.push_back(reader.read_text());
    return;
  }
  for (const Instruction& instruction : code_->instructions) {
    if (instruction.opcode == Opcode::SetIvar) names.push_back(code_->names[instruction.a]);
  }
  for (const Call& call : code_->calls) {
    if (call.block != kNone) code_->children[call.block].collect_assigned_ivars(names);
  }
}

const Code& Child::outline() const {
  if (code_) return *code_;
  auto code = std::make_unique<Code>();
  Reader reader = Reader::at_name_in(record_);
  code->name = reader.read_text();
  for (uint64_t count = reader.read_number(); count > 0; --count) reader.read_text();
  transfer_outline(reader, *code);
  tables_offset_ = static_cast<uint32_t>(reader.next - record_);
  return *(code_ = std::move(code));
}

void Child::unpack() const {
  if (stays_whole_ || loans_ != 0) return;
  outline();
  Reader reader(record_ + tables_offset_);
  transfer_tables(reader, *code_);
}

const Code& Child::get() const {
  unpack();
  stays_whole_ = true;
  return *code_;
}

Child::Loan::Loan(const Child& child) : child_(child) {
  child.unpack();
  ++child.loans_;
}

Child::Loan::~Loan() {
  Code& code = *child_.code_;
  if (--child_.loans_ != 0 || child_.stays_whole_) return;
  release(code.instructions, code.names, code.literals, code.calls, code.handlers, code.case_tables);
}

std::string serialise(const Code& code) {
  Writer writer;
  writer.write_code(code);
  return std::string(writer.bytes());
}

std::unique_ptr<Code> deserialise(std::string_view bytes) {
  auto code = std::make_unique<Code>();
  Reader reader(bytes.data());
  transfer_outline(reader, *code);
  transfer_tables(reader, *code);
  return code;
}

}  // namespace rvm::stack
