#include "runtime/core/string/string_area.h"

#include "runtime/core/boot.h"
#include "runtime/core/string/separators.h"
#include "runtime/interp/native.h"

namespace rvm {

void define_string_area() {
  ClassBuilder string(classes.String);
  define_separators();
  define_string_basics(string);
  define_string_undump(string);
  define_string_indexing(string);
  define_string_bytes(string);
  define_string_searching(string);
  define_string_splitting(string);
  define_string_trimming(string);
  define_string_case(string);
  define_string_translation(string);
  define_string_succession(string);
  define_string_numbers(string);
  define_string_substitution(string);
  define_symbol();
  define_format();
  define_pack();
  define_unpack();
}

}  // namespace rvm
