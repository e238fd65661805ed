// What CRuby's headers compile into an extension: special constants, flag bits and the fields that they read in place.
//
// This file includes nothing of rvm's, so that test/runtime/capi/abi_check.cpp can hold it against the real headers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace rvm::capi {

constexpr uintptr_t user_flag(int number) { return uintptr_t{1} << (12 + number); }

// What differs between the series of Ruby.
struct Abi {
  std::string_view series;
  uintptr_t nil;
  uintptr_t undefined;
  uintptr_t singleton_flag;
  size_t data_type_word;      // Which of the words after RBasic points at the type of typed data.
  uintptr_t typed_data_flag;  // If there is none, the second of those words is 1 for typed data.
};

constexpr Abi kAbis[] = {
    {"3.1", 0x08, 0x34, user_flag(0), 0, 0},       //
    {"3.2", 0x04, 0x24, user_flag(0), 0, 0},       //
    {"3.3", 0x04, 0x24, user_flag(0), 0, 0},       //
    {"3.4", 0x04, 0x24, user_flag(1), 0, 0},       //
    {"4.0", 0x04, 0x24, user_flag(1), 1, 1 << 6},  //
};

// The rest is the same in all of them.

enum class Type : uint8_t {
  None,
  Object,
  Class,
  Module,
  Float,
  String,
  Regexp,
  Array,
  Hash,
  Struct,
  Bignum,
  File,
  Data,
  Match,
  Complex,
  Rational,
  Nil = 0x11,
  True,
  False,
  Symbol,
  Fixnum,
  Undefined,
};

constexpr uintptr_t kTypeMask = 0x1f;
constexpr uintptr_t kFinalizeFlag = 1 << 7;
constexpr uintptr_t kFrozenFlag = 1 << 11;
constexpr uintptr_t kStringIsNotEmbedded = user_flag(1);
constexpr uintptr_t kStringIsAscii = user_flag(8);
constexpr uintptr_t kStringIsValid = user_flag(9);
constexpr uintptr_t kCodeRangeMask = kStringIsAscii | kStringIsValid;  // Both mean broken.
constexpr int kEncodingShift = 22;
constexpr uintptr_t kEncodingMask = uintptr_t{127} << kEncodingShift;

struct CBasic {
  uintptr_t flags;
  uintptr_t klass;
};

// Each of these follows a CBasic.
struct CString {
  long length;
  char* bytes;
};
struct CArray {
  long length;
  long capacity;
  uintptr_t* elements;
};
struct CData {
  uintptr_t words[2];  // Untyped data has the functions that mark and free here.
  void* pointer;
};
struct CRegexp {
  void* compiled;
  uintptr_t source;
};

struct CDataType {
  static constexpr uintptr_t kFreesAtOnce = 1;
  static constexpr uintptr_t kEmbeddable = 2;
  static constexpr uintptr_t kHasBarriers = 1 << 5;
  static constexpr uintptr_t kListsItsReferences = user_flag(2);  // `mark` is then a list of offsets.

  const char* name;
  void (*mark)(void*);
  void (*free)(void*);
  size_t (*size)(const void*);
  void (*compact)(void*);
  void* reserved;
  const CDataType* parent;
  void* data;
  uintptr_t flags;
};

struct CEncoding {
  using Bytes = const char*;

  int (*precise_length)(Bytes at, Bytes end, const CEncoding*);
  const char* name;
  int longest;
  int shortest;
  int (*is_newline)(Bytes at, Bytes end, const CEncoding*);
  unsigned (*to_code)(Bytes at, Bytes end, const CEncoding*);
  int (*length_of_code)(unsigned code, const CEncoding*);
  int (*from_code)(unsigned code, char* out, const CEncoding*);
  void (*for_case_and_properties[4])();
  int (*has_character_type)(unsigned code, unsigned type, const CEncoding*);
  void (*character_type_ranges)();
  Bytes (*character_start)(Bytes start, Bytes at, Bytes end, const CEncoding*);
  void (*for_searching_and_mapping[2])();
  int index;
  unsigned is_unicode;
};

struct CFile {
  enum Mode : int {
    kReadable = 0x1,
    kWritable = 0x2,
    kBinary = 0x4,
    kSync = 0x8,
    kTerminal = 0x10,
    kDuplex = 0x20,
    kAppend = 0x40,
    kCreate = 0x80,
    kExclusive = 0x400,
    kTruncate = 0x800,
    kText = 0x1000,
    kExternal = 0x10000,
    kSeeksByteOrderMark = 0x100000,
  };
  struct [[gnu::packed]] Buffer {
    char* bytes;
    int offset;
    int length;
    int capacity;
  };
  struct Encodings {
    const CEncoding* internal_or_only;
    const CEncoding* external_if_both;
    int flags;
    uintptr_t options;
  };

  uintptr_t self;
  void* stdio;
  int descriptor;
  int mode;
  int child;
  int line_number;
  uintptr_t path;
  void* finalize;
  Buffer output;
  Buffer input;
  uintptr_t writer;
  Encodings encodings;
  uintptr_t converters[10];
};

struct CTableType {
  int (*compare)(uintptr_t left, uintptr_t right);
  uintptr_t (*hash)(uintptr_t key);
};
// The start of an st_table.
struct CTable {
  uint64_t reserved;
  const CTableType* type;
  size_t count;
};

}  // namespace rvm::capi
