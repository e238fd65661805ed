// Hash functions that an extension adds to the built-in digest library. It makes a subclass of Digest::Base, and leaves
// a table of functions in a hidden variable there.
#include <dlfcn.h>

#include <cstring>

#include "runtime/capi/api/api.h"
#include "runtime/object/module_details.h"

namespace rvm::capi {

RVM_API VALUE rb_data_object_wrap(VALUE klass, const void* pointer, AnyFunction mark, AnyFunction free);

namespace {

struct HashFunction {
  int version;
  size_t digest_length;
  size_t block_length;
  size_t context_bytes;
  int (*start)(void* context);
  void (*update)(void* context, const char* bytes, size_t count);
  int (*finish)(void* context, char* digest);
};

const HashFunction* function_of(const Module& klass) {
  for (const Module* ancestor = &klass; ancestor != nullptr; ancestor = ancestor->superclass) {
    const VALUE table = get_ivar(ancestor, "metadata"_sym);
    if (type_of(table) == Type::Data) return static_cast<HashFunction*>(data_of(Mirror::at(table)).pointer);
  }
  return nullptr;
}

class PlugIn : public Native {
 public:
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "digest";

  explicit PlugIn(const HashFunction& function) : function_(function), context_(function.context_bytes) {}

  static void define(Module& klass) {
    ClassBuilder methods(klass);
    methods.allocator([](Module& subclass) { return reset(make<PlugIn>(subclass, *function_of(subclass))); });
    methods.private_method("initialize_copy", copy);
    methods.method("reset", reset);
    methods.method("update", update);
    methods.alias("<<", "update");
    methods.private_method("finish", finish);
    methods.method("digest_length", [](PlugIn& self) { return self.function_.digest_length; });
    methods.method("block_length", [](PlugIn& self) { return self.function_.block_length; });
  }

 private:
  template <class Step>
  Value run(const Step& step) {
    return call_from_ruby({*this}, [&] { return step(context_.data()), VALUE::nil(); }).is_unwind() ? Value::unwind()
                                                                                                    : *this;
  }

  static Value copy(PlugIn& self, PlugIn& original) {
    if (&self.function_ != &original.function_) raise_error(classes.RuntimeError, "different algorithms");
    self.context_ = original.context_;
    return self;
  }

  static Value reset(PlugIn& self) { return checked(self.run(self.function_.start)); }

  static Value update(PlugIn& self, String& bytes) {
    return self.run([&](void* context) { self.function_.update(context, bytes.view().data(), bytes.byte_count()); });
  }

  static Value finish(PlugIn& self) {
    std::string digest(self.function_.digest_length, '\0');
    checked(self.run([&](void* context) { self.function_.finish(context, digest.data()); }));
    reset(self);
    return binary_string(digest);
  }

  const HashFunction& function_;
  std::vector<char> context_;
};

}  // namespace

void complete_digest_plug_ins() {
  auto* library = find_own_constant(*classes.Object, "Digest"_sym).try_as<Module>();
  auto* base = library != nullptr ? find_own_constant(*library, "Base"_sym).try_as<Module>() : nullptr;
  if (base == nullptr) return;
  const ModuleLink& head = base->details->subclasses;
  for (const ModuleLink* link = head.next; link != &head; link = link->next) {
    if (link->module->allocator == base->allocator && function_of(*link->module) != nullptr)
      PlugIn::define(*link->module);
  }
}

RVM_API VALUE rb_digest_wrap_metadata(const HashFunction* function) {
  return rb_data_object_wrap({}, function, nullptr, nullptr);
}

// Extensions are loaded with their names visible to all, and those of the built-in libraries are rvm's.
RVM_API void* rb_ext_resolve_symbol(const char*, const char* name) { return dlsym(RTLD_DEFAULT, name); }

}  // namespace rvm::capi
