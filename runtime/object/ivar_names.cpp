#include "runtime/object/ivar_names.h"

#include <string>

#include "runtime/object/symbol.h"

namespace rvm {

Symbol stored_ivar_name(Symbol spelled) {
  if (!name_of(spelled).starts_with("@__")) return spelled;
  return intern('@' + std::string(name_of(spelled)), encoding_of(spelled));
}

Symbol spelled_ivar_name(Symbol stored) {
  const std::string_view text = name_of(stored);
  if (text.starts_with("@@__")) return intern(text.substr(1), encoding_of(stored));
  return text.starts_with('@') && !text.starts_with("@__") ? stored : Symbol();
}

}  // namespace rvm
