// Regexps and matches, as far as they do not show Onigmo's structures.
#include "runtime/capi/api/api.h"
#include "runtime/core/regexp/regexp.h"
#include "runtime/interp/activations.h"

namespace rvm::capi {

RVM_API VALUE rb_enc_reg_new(const char* source, long length, const CEncoding* encoding, int options) {
  return guarded([&] {
    return &Regexp::make(String::make({source, static_cast<size_t>(length)}, encoding_id(encoding)), options);
  });
}

RVM_API VALUE rb_reg_new(const char* source, long length, int options) {
  return rb_enc_reg_new(source, length, nullptr, options);
}

RVM_API VALUE rb_reg_new_str(VALUE source, int options) {
  return guarded([&] { return &Regexp::make(to_string(source), options); });
}

RVM_API int rb_reg_options(VALUE regexp) {
  return quietly([&] { return to_int32(builtin(classes.Regexp, "options"_sym, regexp)); });
}

RVM_API long rb_reg_search(VALUE regexp, VALUE string, long offset, int is_backwards) {
  return guarded([&] {
    if (offset < 0 || offset > string_of(string).byte_count()) return set_last_match(Value::nil()), -1L;
    const Regexp::Mode mode = is_backwards != 0 ? Regexp::Mode::Backwards : Regexp::Mode::Forwards;
    const MatchData* match = search_and_remember(expect<Regexp>(regexp, Type::Regexp), string_of(string), offset, mode);
    return match != nullptr ? match->begin() : -1L;
  });
}

RVM_API VALUE rb_reg_nth_match(int group, VALUE match) {
  return match.is_nil() ? match : guarded([&] { return expect<MatchData>(match, Type::Match).group(group); });
}

RVM_API VALUE rb_reg_nth_defined(int group, VALUE match) {
  return match.is_nil() ? match : VALUE(Value::boolean(rb_reg_nth_match(group, match).truthy()));
}

RVM_API VALUE rb_backref_get() { return quietly(last_match); }
RVM_API VALUE rb_lastline_get() { return quietly(last_line); }

RVM_API void rb_backref_set(VALUE match) {
  quietly([&] { set_last_match(match); });
}

RVM_API void rb_lastline_set(VALUE line) {
  quietly([&] { set_last_line(line); });
}

// This keeps CRuby from using a MatchData again, which rvm never does.
RVM_API void rb_match_busy(VALUE) {}

}  // namespace rvm::capi
