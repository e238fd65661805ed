#include "jit/records/unit_record.h"

#include <zlib.h>

#include <algorithm>

#include "runtime/interp/body.h"

namespace rvm::jit {

// A stream for these also has `word(sort, bits)`, `code(code)` and `place(code, instruction)`.

static void transfer(auto& stream, CompiledSite::Position& position) {
  stream.place(position.code, position.instruction);
  stream.small_signed(position.env_slot);
}

static void transfer(auto& stream, FrameLayout::Frame& frame) {
  stream.place(frame.code, frame.instruction);
  stream.code(frame.block_code);
  stream.small_signed(frame.outer);
  stream.small_signed(frame.block_owner);
  stream.fields(frame.flags, frame.locals_in_env, frame.registers);
}

static void transfer(auto& stream, ExitValue& value) {
  stream.fields(value.source, value.representation, value.is_new_float);
  if (value.source != ExitValue::Source::Constant) return stream.fields(value.word);
  stream.word(value.sort, value.word);
}

static void transfer(auto& stream, RemovedObject& object) { stream.fields(object.kind, object.parts); }

static void transfer(auto& stream, ExitState& state) {
  stream.fields(state.layout.frames, state.layout.after_call, state.values, state.objects);
}

static void transfer(auto& stream, Exit& exit) {
  stream.fields(exit.state, exit.reason);
  stream.place(exit.origin.code, exit.origin.instruction);
  stream.place(exit.origin.context_code, exit.origin.context);
}

namespace {

constexpr int kLeastSmallNumber = FrameLayout::kPassed;

class TableWriter : public ByteWriter<TableWriter> {
 public:
  explicit TableWriter(Recorder& recorder) : recorder_(recorder) {}

  void word(Sort sort, uint64_t bits) {
    const std::optional<Reference> reference = recorder_.refer_to({sort, bits});
    has_failed = has_failed || !reference;
    fields(reference.value_or(Reference()));
  }
  void code(const Code* code) { word(Sort::Address, reinterpret_cast<uint64_t>(code)); }
  void place(Code* owner, const Insn* instruction) {
    code(owner);
    fields(owner->body().index_of(instruction));
  }
  void small_signed(int number) { fields(number - kLeastSmallNumber); }

  bool has_failed = false;

 private:
  Recorder& recorder_;
};

class TableReader : public ByteReader<TableReader> {
 public:
  TableReader(std::string_view bytes, std::span<const uint64_t> nouns) : ByteReader(bytes), nouns_(nouns) {}

  template <class T>
  T next() {
    T value = {};
    fields(value);
    return value;
  }

  void word(Sort, uint64_t& bits) { bits = word_for(next<Reference>(), nouns_); }
  void code(Code*& code) { code = reinterpret_cast<Code*>(word_for(next<Reference>(), nouns_)); }
  void place(Code*& owner, const Insn*& instruction) {
    code(owner);
    instruction = owner->instructions + next<uint32_t>();
  }
  void small_signed(int& number) { number = next<int>() + kLeastSmallNumber; }

 private:
  std::span<const uint64_t> nouns_;
};

std::vector<Code*> roots_of(const EntryPoint& entry) {
  std::vector<Code*> roots = {entry.code};
  roots.insert(roots.end(), entry.blocks.begin(), entry.blocks.end());
  return roots;
}

Bytef* bytes_of(const std::string& text) { return reinterpret_cast<Bytef*>(const_cast<char*>(text.data())); }

std::string deflate(const std::string& text) {
  uLongf size = compressBound(text.size());
  std::string deflated(size, '\0');
  if (compress(bytes_of(deflated), &size, bytes_of(text), text.size()) != Z_OK) throw std::bad_alloc();
  return deflated.substr(0, size);
}

std::string inflate(const std::string& deflated, uLongf size) {
  std::string text(size, '\0');
  if (uncompress(bytes_of(text), &size, bytes_of(deflated), deflated.size()) != Z_OK) throw std::bad_alloc();
  return text;
}

RvmValue word_of_site(const CompiledSite& site) { return reinterpret_cast<RvmValue>(&site) | RVM_SITE_COMPILED; }

// Each constant says whether it is a site, and that follows at once.
void write_constants(TableWriter& writer, const BuiltUnit& built, std::span<const Word> constants) {
  std::map<RvmValue, const CompiledSite*> sites;
  for (const auto& site : built.function.sites) sites[word_of_site(*site)] = site.get();
  for (const Word constant : constants) {
    writer.fields(constant.sort == Sort::Site);
    if (constant.sort == Sort::Site) {
      const CompiledSite& site = *sites.at(constant.bits);
      writer.fields(site.defers_frame_access, site.positions);
    } else {
      writer.word(constant.sort, constant.bits);
    }
  }
}

void read_constants(TableReader reader, Linkage& linkage) {
  while (!reader.is_at_end()) {
    RvmValue& constant = linkage.constants.emplace_back();
    if (reader.next<bool>()) {
      CompiledSite& site = *linkage.sites.emplace_back(std::make_unique<CompiledSite>());
      reader.fields(site.defers_frame_access, site.positions);
      constant = word_of_site(site);
    } else {
      reader.word(Sort::None, constant);
    }
  }
}

}  // namespace

std::unique_ptr<UnitRecord> record_unit(const EntryPoint& entry, const BuiltUnit& built,
                                        std::span<const Word> constants, const ExitTable& exits, Knowledge& knowledge) {
  Recorder recorder(roots_of(entry), knowledge);
  if (!std::ranges::all_of(built.premises, [&](const Premise& premise) { return recorder.add(premise); }))
    return nullptr;
  auto record = std::make_unique<UnitRecord>();
  TableWriter writer(recorder);
  write_constants(writer, built, constants);
  record->tables = writer.take();
  writer.fields(exits.states, exits.exits);
  const std::string exit_table = writer.take();
  record->exits = deflate(exit_table);
  record->exits_size = exit_table.size();
  record->steps = recorder.take_steps();
  return writer.has_failed ? nullptr : std::move(record);
}

std::optional<Question> link_unit(const EntryPoint& entry, const UnitRecord& record, Knowledge& knowledge,
                                  Linkage& linkage, PackedExits& exits) {
  const std::vector<Code*> roots = roots_of(entry);
  Resolver resolver(roots, knowledge);
  if (const std::optional<Question> refusal = resolver.check(record.steps)) return refusal;
  for (const Value object : resolver.objects) {
    if (object.is_symbol()) make_permanent(object.as_symbol());
  }
  std::erase_if(resolver.objects, [](Value object) { return object.is_symbol(); });
  // Copies have no spare room, and an application has thousands of units.
  linkage.objects = resolver.objects;
  linkage.dependencies = resolver.dependencies;
  read_constants({record.tables, resolver.nouns}, linkage);
  exits = {record.exits, record.exits_size, resolver.nouns};
  return std::nullopt;
}

ExitTable PackedExits::unpack() const {
  ExitTable table;
  TableReader(inflate(deflated, size), nouns).fields(table.states, table.exits);
  return table;
}

}  // namespace rvm::jit
