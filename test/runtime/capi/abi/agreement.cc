// Compiles, and prints "agreed", only if rvm's table for this Ruby is right. It links with no Ruby.
#include <ruby.h>
#include <ruby/encoding.h>
#include <ruby/io.h>
#include <ruby/re.h>
#include <ruby/version.h>

#include <algorithm>

#include "runtime/capi/abi.h"

using namespace rvm::capi;

constexpr char kSeries[] = {'0' + RUBY_API_VERSION_MAJOR, '.', '0' + RUBY_API_VERSION_MINOR, '\0'};
constexpr Abi kAbi = *std::ranges::find(kAbis, kSeries, &Abi::series);

#define SAME_PLACE(Ours, ours, Theirs, theirs) static_assert(offsetof(Ours, ours) == offsetof(Theirs, theirs))
#define SAME_TYPE(ours, theirs) static_assert(static_cast<int>(Type::ours) == RUBY_T_##theirs)

static_assert(kAbi.nil == RUBY_Qnil && kAbi.undefined == RUBY_Qundef && kAbi.singleton_flag == RUBY_FL_SINGLETON);
static_assert(RUBY_Qfalse == 0 && RUBY_Qtrue == 0x14 && RUBY_SYMBOL_FLAG == 0x0c && RUBY_FLONUM_FLAG == 2);
static_assert(kTypeMask == RUBY_T_MASK && kFrozenFlag == RUBY_FL_FREEZE && kFinalizeFlag == RUBY_FL_FINALIZE);
static_assert(kEncodingMask == RUBY_ENCODING_MASK && kEncodingShift == RUBY_ENCODING_SHIFT);
static_assert(kStringIsAscii == RUBY_ENC_CODERANGE_7BIT && kCodeRangeMask == RUBY_ENC_CODERANGE_BROKEN);
static_assert(CDataType::kFreesAtOnce == RUBY_TYPED_FREE_IMMEDIATELY);
static_assert(CDataType::kHasBarriers == RUBY_TYPED_WB_PROTECTED);
static_assert(sizeof(CBasic) == sizeof(struct RBasic) && sizeof(CDataType) == sizeof(rb_data_type_t));
static_assert(sizeof(CEncoding) == sizeof(rb_encoding) && sizeof(CFile) >= sizeof(rb_io_t));
static_assert(CFile::kSync == FMODE_SYNC && CFile::kText == FMODE_TEXTMODE && CFile::kTruncate == FMODE_TRUNC);

SAME_TYPE(Object, OBJECT);
SAME_TYPE(String, STRING);
SAME_TYPE(Data, DATA);
SAME_TYPE(Rational, RATIONAL);
SAME_TYPE(Nil, NIL);
SAME_TYPE(Undefined, UNDEF);
SAME_PLACE(CDataType, free, rb_data_type_t, function.dfree);
SAME_PLACE(CDataType, parent, rb_data_type_t, parent);
SAME_PLACE(CEncoding, from_code, rb_encoding, code_to_mbc);
SAME_PLACE(CEncoding, has_character_type, rb_encoding, is_code_ctype);
SAME_PLACE(CEncoding, character_start, rb_encoding, left_adjust_char_head);
SAME_PLACE(CEncoding, index, rb_encoding, ruby_encoding_index);
SAME_PLACE(CFile, descriptor, rb_io_t, fd);
SAME_PLACE(CFile, path, rb_io_t, pathv);
SAME_PLACE(CFile, input.length, rb_io_t, rbuf.len);
SAME_PLACE(CFile, writer, rb_io_t, tied_io_for_writing);
SAME_PLACE(CFile, encodings.options, rb_io_t, encs.ecopts);
SAME_PLACE(CTable, count, st_table, num_entries);

template <class Fields>
struct Mirrored {
  VALUE value() { return reinterpret_cast<VALUE>(this); }
  CBasic basic;
  Fields fields;
};

extern "C" void rb_debug_rstring_null_ptr(const char*) {}

// The headers' own inline functions read what rvm would write.
int main() {
  char bytes[] = "text";
  uintptr_t elements[] = {1, 3};
  Mirrored<CString> string = {{RUBY_T_STRING | kStringIsNotEmbedded, 0}, {4, bytes}};
  Mirrored<CArray> array = {{RUBY_T_ARRAY, 0}, {2, 2, elements}};
  Mirrored<CRegexp> regexp = {{RUBY_T_REGEXP, 0}, {nullptr, string.value()}};
  Mirrored<CData> untyped = {{RUBY_T_DATA, 0}, {{8, 16}, bytes}};
  Mirrored<CData> typed = {{RUBY_T_DATA | kAbi.typed_data_flag, 0}, {{0, 1}, bytes}};
  typed.fields.words[kAbi.data_type_word] = 64;
  const bool facts[] = {
      RSTRING_LEN(string.value()) == 4 && RSTRING_PTR(string.value()) == bytes,
      RARRAY_LEN(array.value()) == 2 && RARRAY_AREF(array.value(), 1) == 3,
      RREGEXP_SRC(regexp.value()) == string.value(),
      !RTYPEDDATA_P(untyped.value()) && DATA_PTR(untyped.value()) == bytes,
      reinterpret_cast<uintptr_t>(RDATA(untyped.value())->dfree) == 16,
      RTYPEDDATA_P(typed.value()) && RTYPEDDATA_DATA(typed.value()) == bytes,
      reinterpret_cast<uintptr_t>(RTYPEDDATA_TYPE(typed.value())) == 64,
  };
  puts(std::ranges::count(facts, false) == 0 ? "agreed" : "disagreed");
}
