#include "jit/records/profile.h"

#include <algorithm>
#include <bit>

#include "jit/records/steps.h"
#include "runtime/interp/lookup.h"

namespace rvm::jit {

// One thing that an instruction has done.
struct Fact {
  enum class Kind : uint8_t {
    Captured,
    GuessFailed,
    Taken,    // So many times.
    Skipped,  // Likewise.
    Arm,      // At this distance.
    FellThrough,
    LeftTypes,
    RightTypes,
    Overflowed,
    ProcVaried,
    ManyShapes,
    Shape,
    Failure,  // For this reason, which is divided by the number of reasons to give how often.
  };

  uint32_t position = 0;
  Kind kind = {};
  Reference detail = {};
};

static void transfer(auto& stream, Fact& fact) { stream.fields(fact.position, fact.kind, fact.detail); }

namespace {

constexpr auto kReasonCount = static_cast<uint64_t>(ExitReason::Count);

rtl::PayloadKind payload_of(const Insn& insn) { return rtl::format_of(insn.opcode).payload; }

class FactFinder {
 public:
  FactFinder(Code& code, Knowledge& knowledge) : code_(&code), recorder_(std::span(&code_, 1), knowledge) {}

  Profile run(const Failures& failures) {
    const Body& body = code_->body();
    note(Fact::Kind::Captured, body.was_captured);
    for (; position_ < body.rtl.instructions.size(); ++position_) look_at(body.instructions()[position_]);
    std::map<std::pair<uint32_t, ExitReason>, unsigned> worst;
    for (const auto& [key, count] : failures) {
      unsigned& most = worst[{body.index_of(std::get<0>(key)), std::get<ExitReason>(key)}];
      most = std::max(most, count);
    }
    for (const auto& [key, count] : worst) {
      position_ = key.first;
      note(Fact::Kind::Failure, count * kReasonCount + static_cast<uint64_t>(key.second));
    }
    return {static_cast<uint32_t>(facts_.size()) + extra_types_, recorder_.take_steps(), to_bytes(facts_)};
  }

 private:
  void note(Fact::Kind kind, uint64_t detail) {
    if (detail != 0) facts_.push_back({position_, kind, {false, detail}});
  }

  void note_shape(ShapeId shape) {
    if (const std::optional<Reference> reference = recorder_.refer_to({Sort::Shape, shape}))
      facts_.push_back({position_, Fact::Kind::Shape, *reference});
  }

  void look_at(const Insn& insn) {
    note(Fact::Kind::GuessFailed, insn.has(rtl::kGuessFailed));
    switch (payload_of(insn)) {
      case rtl::PayloadKind::Call: return look_at(*insn.call_site());
      case rtl::PayloadKind::Ivar: return look_at(*insn.as<format::GetIvar>().site);
      case rtl::PayloadKind::CaseTable: return look_at(*insn.as<format::Case>().table);
      case rtl::PayloadKind::Counts:
        note(Fact::Kind::Taken, insn.as<format::Branch>().counts.taken);
        return note(Fact::Kind::Skipped, insn.as<format::Branch>().counts.skipped);
      default: return;
    }
  }

  void look_at(const CallSite& site) {
    note(Fact::Kind::LeftTypes, site.lhs_types);
    note(Fact::Kind::RightTypes, site.rhs_types);
    extra_types_ += std::popcount(site.lhs_types) + std::popcount(site.rhs_types);
    note(Fact::Kind::Overflowed, site.overflowed);
    note(Fact::Kind::ProcVaried, site.proc_varies);
    for (const CallTarget& target : site.seen()) note_shape(target.shape);
    note(Fact::Kind::ManyShapes, site.megamorphic);
  }

  void look_at(const IvarSite& site) {
    for (const IvarSite::Entry& entry : site.seen()) note_shape(entry.shape);
    note(Fact::Kind::ManyShapes, site.megamorphic);
  }

  void look_at(const CaseTable& table) {
    std::set<int32_t> distances;
    table.each_arm([&](const CaseTable::Arm& arm) {
      if (arm.taken) distances.insert(arm.distance);
    });
    for (const int32_t distance : distances) note(Fact::Kind::Arm, distance);
    note(Fact::Kind::FellThrough, table.fell_through);
  }

  Code* code_;
  Recorder recorder_;
  uint32_t position_ = 0;
  uint32_t extra_types_ = 0;
  std::vector<Fact> facts_;
};

// The instruction chooses its form again, as it does after a change of its method.
void add_types(CallSite& site, uint8_t& seen, uint64_t types) {
  if ((types & ~uint64_t{seen}) == 0) return;
  seen |= types;
  site.instruction->opcode = site.instruction->origin();
}

void add_shape(CallSite& site, ShapeId shape) {
  if (std::ranges::count(site.seen(), shape, &CallTarget::shape) != 0 || site.megamorphic) return;
  const uint64_t position = site.owner->body().index_of(site.instruction);
  if (ask({Question::MethodAt, {Value(site.owner).bits(), position, Value(shape_table[shape]->klass).bits()}}) == 0)
    return;
  site.instruction->opcode = site.instruction->origin();
  site.is_specialised = false;
  fill_cache(site, shape);
}

// An assignment that adds the variable is left for the interpreter to see, unless an object has already gone that way.
void add_shape(IvarSite& site, Shape& shape, bool assigns) {
  if (site.megamorphic || std::ranges::count(site.seen(), shape.id, &IvarSite::Entry::shape) != 0) return;
  const Shape* after = &shape;
  if (assigns && shape.index_of(site.name) == Shape::kAbsent) {
    Shape** next = shape.transitions.find(site.name);
    after = next != nullptr && !shape.stable ? *next : nullptr;
  }
  if (after != nullptr && !(assigns && shape.frozen)) site.remember(shape.id, *after);
}

void add_shape(Insn& insn, ShapeId shape) {
  if (shape == RVM_SHAPE_INTERNAL) return;
  if (CallSite* site = insn.call_site()) return add_shape(*site, shape);
  add_shape(*insn.as<format::GetIvar>().site, *shape_table[shape], insn.origin() == rtl::Opcode::SetIvar);
}

void take_arms(CaseTable& table, uint64_t distance) {
  table.each_arm([&](const CaseTable::Arm& arm) {
    if (static_cast<uint64_t>(arm.distance) == distance) const_cast<CaseTable::Arm&>(arm).taken = true;
  });
}

void raise_to(uint32_t& count, uint64_t least) { count = std::max(count, static_cast<uint32_t>(least)); }

void apply(Fact::Kind kind, uint64_t detail, Body& body, Insn& insn, Failures& failures) {
  CallSite* site = insn.call_site();
  switch (kind) {
    case Fact::Kind::Captured: body.was_captured = true; break;
    case Fact::Kind::GuessFailed: insn.flags |= rtl::kGuessFailed; break;
    case Fact::Kind::Taken: raise_to(insn.as<format::Branch>().counts.taken, detail); break;
    case Fact::Kind::Skipped: raise_to(insn.as<format::Branch>().counts.skipped, detail); break;
    case Fact::Kind::Arm: take_arms(*insn.as<format::Case>().table, detail); break;
    case Fact::Kind::FellThrough: insn.as<format::Case>().table->fell_through = true; break;
    case Fact::Kind::LeftTypes: add_types(*site, site->lhs_types, detail); break;
    case Fact::Kind::RightTypes: add_types(*site, site->rhs_types, detail); break;
    case Fact::Kind::Overflowed: site->overflowed = true; break;
    case Fact::Kind::ProcVaried: site->proc_varies = true; break;
    case Fact::Kind::Shape: add_shape(insn, static_cast<ShapeId>(detail)); break;
    case Fact::Kind::Failure:
      raise_to(failures[{&insn, nullptr, static_cast<ExitReason>(detail % kReasonCount)}], detail / kReasonCount);
      break;
    case Fact::Kind::ManyShapes:
      if (site != nullptr) site->megamorphic = true;
      if (site == nullptr) insn.as<format::GetIvar>().site->megamorphic = true;
      break;
  }
}

}  // namespace

Profile record_profile(Code& code, const Failures& failures, Knowledge& knowledge) {
  return FactFinder(code, knowledge).run(failures);
}

void merge_profile(const Profile& profile, Code& code, Failures& failures, Knowledge& knowledge) {
  Body& body = code.body();
  Code* const root = &code;
  Resolver resolver(std::span(&root, 1), knowledge);
  resolver.search(profile.steps);
  std::vector<Fact> facts;
  PlainReader(profile.facts).fields(facts);
  for (const Fact& fact : facts) {
    apply(fact.kind, word_for(fact.detail, resolver.nouns), body, body.instructions()[fact.position], failures);
  }
}

}  // namespace rvm::jit
