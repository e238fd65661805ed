// The running state of each hash function, from libmd.
#include <md5.h>
#include <rmd160.h>
#include <sha1.h>
#include <sha2.h>

#include "runtime/interp/native.h"
#include "runtime/object/module.h"
#include "runtime/object/shape.h"

namespace rvm {
namespace {

template <class Context, auto kStart, auto kUpdate, auto kFinish, size_t kDigestLength, size_t kBlockLength>
class Algorithm : public Native {
 public:
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "digest";

  Algorithm() { kStart(&context_); }

  static void define(Module& outer, const char* name, Module& base) {
    ClassBuilder klass(define_class(outer, name, base));
    klass.allocator([](Module& subclass) -> Value { return make<Algorithm>(subclass); });
    klass.private_method("initialize_copy", copy);
    klass.method("reset", reset);
    klass.method("update", update);
    klass.alias("<<", "update");
    klass.private_method("finish", finish);
    klass.method("digest_length", [](Value) { return kDigestLength; });
    klass.method("block_length", [](Value) { return kBlockLength; });
  }

 private:
  static Value copy(Algorithm& self, Algorithm& original) {
    check_not_frozen(self);
    self.context_ = original.context_;
    return self;
  }

  static Value reset(Algorithm& self) {
    kStart(&self.context_);
    return self;
  }

  static Value update(Algorithm& self, String& bytes) {
    kUpdate(&self.context_, reinterpret_cast<const uint8_t*>(bytes.view().data()), bytes.byte_count());
    return self;
  }

  static Value finish(Algorithm& self) {
    uint8_t digest[kDigestLength];
    kFinish(digest, &self.context_);
    reset(self);
    return String::make({reinterpret_cast<const char*>(digest), kDigestLength}, EncodingId::Binary);
  }

  Context context_;
};

#define ALGORITHM(name, Context) \
  Algorithm<Context, name##Init, name##Update, name##Final, name##_DIGEST_LENGTH, name##_BLOCK_LENGTH>

void define_algorithms(Module& outer, Module& base) {
  ALGORITHM(MD5, MD5_CTX)::define(outer, "MD5", base);
  ALGORITHM(RMD160, RMD160_CTX)::define(outer, "RMD160", base);
  ALGORITHM(SHA1, SHA1_CTX)::define(outer, "SHA1", base);
  ALGORITHM(SHA256, SHA2_CTX)::define(outer, "SHA256", base);
  ALGORITHM(SHA384, SHA2_CTX)::define(outer, "SHA384", base);
  ALGORITHM(SHA512, SHA2_CTX)::define(outer, "SHA512", base);
}

}  // namespace

void define_digest() { define_primitive("define_digest_algorithms", define_algorithms); }

}  // namespace rvm
