// Version 4.8 of Marshal's format: two bytes of version, then one value. Each value starts with one of these tags.
#pragma once

#include "runtime/interp/native.h"

namespace rvm::marshal {

constexpr int kMajorVersion = 4;
constexpr int kMinorVersion = 8;

enum class Tag : char {
  Nil = '0',
  True = 'T',
  False = 'F',
  Fixnum = 'i',
  Bignum = 'l',
  Float = 'f',
  Symbol = ':',
  SymbolLink = ';',
  Link = '@',
  String = '"',
  Regexp = '/',
  Array = '[',
  Hash = '{',
  HashWithDefault = '}',
  Struct = 'S',
  Object = 'o',
  Data = 'd',
  Class = 'c',
  Module = 'm',
  ClassOrModule = 'M',
  UserBytes = 'u',  // _dump and _load
  UserValue = 'U',  // marshal_dump and marshal_load
  // These wrap another value.
  Variables = 'I',
  Extended = 'e',
  Subclass = 'C',
};

// The module in builtins.rb, which knows the classes whose state has special names in the format.
Value builtins();

Value dump(Value object, std::optional<Value> second, std::optional<Value> third);
Value load(Value source, std::optional<Value> callback, Keywords keywords);

}  // namespace rvm::marshal
