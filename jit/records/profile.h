// What the interpreter has seen in one Code, carried to other processes.
//
// A profile only steers guesses, so what cannot be found again is left out, and nothing in it is relied on.
#pragma once

#include <map>
#include <tuple>

#include "jit/builder/request.h"

namespace rvm::jit {

// How often a guess has failed, by the instruction in this code, the one in the core library's code that it inlined, if
// any, and the reason. The second is null for the failures of earlier processes.
using Failures = std::map<std::tuple<const Insn*, const Insn*, ExitReason>, unsigned>;

struct Profile {
  uint32_t fact_count = 0;  // It grows whenever something new is seen, and not with the counts.
  std::string steps;
  std::string facts;
};

void transfer(auto& stream, Profile& profile) { stream.fields(profile.fact_count, profile.steps, profile.facts); }

// The code has a body, and nothing is collected meanwhile.
Profile record_profile(Code& code, const Failures& failures, Knowledge& knowledge);
// Adds to what the code's sites have seen. It is the same source as the profile was recorded from.
void merge_profile(const Profile& profile, Code& code, Failures& failures, Knowledge& knowledge);

}  // namespace rvm::jit
