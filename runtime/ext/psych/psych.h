// The part of Psych that CRuby writes in C: libyaml's events to and from Ruby. The rest is the installed library's.
#pragma once

namespace rvm::psych {

void define_parser();
void define_emitter();

}  // namespace rvm::psych
