// The characters of an older encoding in Unicode, and the reverse, one at a time.
//
// The C library's iconv supplies the tables, and corrections.def the places where Ruby's differ. What iconv makes of a
// Unicode character counts only if it is valid and converts back, since iconv also drops characters and writes
// look-alikes.
#pragma once

#include <iconv.h>

#include <array>
#include <memory>
#include <unordered_map>
#include <utility>

#include "runtime/object/symbol.h"

namespace rvm::conversion {

// A code is a character's bytes, the first one highest.
class Charset {
 public:
  static constexpr uint32_t kUndefined = UINT32_MAX;

  static Charset* find(EncodingId encoding);  // Null if there is no table.

  uint32_t decode(uint32_t code) { return decoded_.find(code, *this, &Charset::look_up_code); }
  uint32_t encode(uint32_t unicode) { return encoded_.find(unicode, *this, &Charset::look_up_unicode); }

 private:
  using Corrections = std::unordered_map<uint32_t, uint32_t>;

  // Remembers the answers for keys of up to two bytes, and for some longer ones.
  class Cache {
   public:
    uint32_t find(uint32_t key, Charset& charset, uint32_t (Charset::*look_up)(uint32_t)) {
      if (key > 0xffff) {
        auto& [known_key, answer] = recent_[key % recent_.size()];
        if (std::exchange(known_key, key) != key) answer = (charset.*look_up)(key);
        return answer;
      }
      std::unique_ptr<Page>& page = pages_[key >> 8];
      if (!page) page = std::make_unique<Page>();
      uint32_t& answer = (*page)[key & 0xff];
      if (answer == 0) answer = (charset.*look_up)(key);
      return answer;
    }

   private:
    using Page = std::array<uint32_t, 256>;
    std::array<std::unique_ptr<Page>, 256> pages_;
    std::array<std::pair<uint32_t, uint32_t>, 2039> recent_;
  };

  static std::unique_ptr<Charset> open(EncodingId encoding);
  uint32_t look_up_code(uint32_t code);
  uint32_t look_up_unicode(uint32_t unicode);

  EncodingId encoding_ = EncodingId::Binary;
  iconv_t decoder_ = nullptr;
  iconv_t encoder_ = nullptr;
  Corrections corrected_codes_;
  Corrections corrected_unicode_;
  Cache decoded_;
  Cache encoded_;
};

}  // namespace rvm::conversion
