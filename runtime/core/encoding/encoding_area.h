// The files that define the native half of Encoding, its converters, and the methods of String that deal with
// encodings.
//
// encoding_area.cpp calls each once, at boot, before any Ruby code runs.
#pragma once

namespace rvm {

class ClassBuilder;

void define_encoding();
void define_string_inspection(ClassBuilder& string);
void define_string_scrubbing(ClassBuilder& string);
void define_string_encoding(ClassBuilder& string);
void define_converter();

}  // namespace rvm
