#include "jit/deopt/frame_layout.h"

namespace rvm::jit {
namespace {

struct ReasonRow {
  const char* text;
  ExitKind kind;
};

constexpr ReasonRow kReasons[] = {
#define REASON(name, text, kind) {text, ExitKind::kind},
#include "jit/deopt/reasons.def"
#undef REASON
};

}  // namespace

const char* describe(ExitReason reason) { return kReasons[static_cast<size_t>(reason)].text; }
ExitKind kind_of(ExitReason reason) { return kReasons[static_cast<size_t>(reason)].kind; }

}  // namespace rvm::jit
