// Defines the native methods of the classes that deal with text.
#include "runtime/core/boot.h"
#include "runtime/core/text/separators.h"
#include "runtime/core/text/text.h"

namespace rvm {

void define_text_area() {
  ClassBuilder string(classes.String);
  define_encoding();
  define_separators();
  define_string_basics(string);
  define_string_inspection(string);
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
  define_string_scrubbing(string);
  define_string_encoding(string);
  define_symbol();
  define_regexp();
  define_match_data();
  define_format();
  define_pack();
  define_unpack();
  define_converter();
}

}  // namespace rvm
