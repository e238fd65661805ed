// The native half of ERB::Escape.
#include "runtime/ext/cgi/html.h"

namespace rvm {

void define_erb_escape() { define_primitive("escape_html_if_needed", escape_html, Effects::Pure); }

}  // namespace rvm
