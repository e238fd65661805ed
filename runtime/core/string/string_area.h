// The files that define the native half of String, Symbol, `format` and `pack`.
//
// string_area.cpp calls each once, at boot, before any Ruby code runs.
#pragma once

namespace rvm {

class ClassBuilder;

void define_string_basics(ClassBuilder& string);
void define_string_undump(ClassBuilder& string);
void define_string_indexing(ClassBuilder& string);
void define_string_bytes(ClassBuilder& string);
void define_string_searching(ClassBuilder& string);
void define_string_splitting(ClassBuilder& string);
void define_string_trimming(ClassBuilder& string);
void define_string_case(ClassBuilder& string);
void define_string_translation(ClassBuilder& string);
void define_string_succession(ClassBuilder& string);
void define_string_numbers(ClassBuilder& string);
void define_string_substitution(ClassBuilder& string);
void define_symbol();
void define_format();
void define_pack();
void define_unpack();

}  // namespace rvm
