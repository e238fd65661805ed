// An RTL instruction as the interpreter runs it: its payload now points at what it stands for.
//
// Its opcode changes as it is specialised, so compare `origin()`. Its place in the body never does.
#pragma once

#include "gen/rtl/code.h"
#include "runtime/heap/value.h"

namespace rvm {

struct CallSite;
struct CaseTable;
struct ConstantSite;
struct GlobalCell;
struct IvarSite;

struct BranchCounts {
  uint32_t taken;
  uint32_t skipped;
};

namespace payload {
using None = uint64_t;
using Number = uint64_t;
using Literal = Value;
using Ivar = IvarSite*;
using Global = GlobalCell*;
using Constant = ConstantSite*;
using List = const rtl::Register*;
using Call = CallSite*;
using Counts = BranchCounts;
using CaseTable = rvm::CaseTable*;
}  // namespace payload

// The views that name an instruction's operands: `insn.as<format::Move>().source`.
namespace format {
#define FORMAT(name, a, a_name, b, b_name, c, c_name, payload_kind, payload_name) \
  struct name : rtl::Head {                                                       \
    int32_t a_name;                                                               \
    int32_t b_name;                                                               \
    int32_t c_name;                                                               \
    payload::payload_kind payload_name;                                           \
  };
#include "gen/rtl/formats.def"
#undef FORMAT
}  // namespace format

struct Insn : rtl::Instruction {
  template <class Format>
  Format& as() {
    return *reinterpret_cast<Format*>(this);
  }
  template <class Format>
  const Format& as() const {
    return *reinterpret_cast<const Format*>(this);
  }

  rtl::Opcode origin() const { return rtl::origin_of(opcode); }
  bool has(unsigned wanted) const { return (flags & wanted) != 0; }
  CallSite* call_site() const {
    return rtl::format_of(opcode).payload == rtl::PayloadKind::Call ? as<format::Call>().site : nullptr;
  }
};

}  // namespace rvm
