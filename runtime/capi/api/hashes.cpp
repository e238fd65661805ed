// Hashes and Sets.
#include "runtime/capi/api/api.h"
#include "runtime/core/collection/collection.h"

namespace rvm::capi {
namespace {

Value or_else(Value found, Value otherwise) { return found.is_unset() ? otherwise : found; }

Value send_to_set(Symbol name, VALUE set, VALUE element) { return builtin(&module_at("Set"), name, set, element); }

}  // namespace

RVM_API VALUE rb_hash_new_capa(long capacity) {
  return allocating([&] {
    if (capacity < 0) raise_error(classes.RuntimeError, "st_table too big");
    return &Hash::make(capacity);
  });
}

RVM_API VALUE rb_hash_new() { return rb_hash_new_capa(0); }

RVM_API VALUE rb_ident_hash_new() {
  return allocating([] {
    Hash& hash = Hash::make();
    hash.compare_by_identity();
    return &hash;
  });
}

RVM_API VALUE rb_hash_dup(VALUE hash) {
  return guarded([&] {
    Hash& copy = Hash::make(real_class_of(hash_of(hash)));
    copy.replace_entries(hash_of(hash));
    copy.copy_default(hash_of(hash));
    return &copy;
  });
}

RVM_API VALUE rb_hash_aref(VALUE hash, VALUE key) {
  return quietly([&] { return hash_of(hash).get(key); });
}

RVM_API VALUE rb_hash_lookup2(VALUE hash, VALUE key, VALUE otherwise) {
  return quietly([&] {
    const Value found = hash_of(hash).find(key);
    return found.is_unset() ? otherwise : VALUE(found);
  });
}

RVM_API VALUE rb_hash_lookup(VALUE hash, VALUE key) { return rb_hash_lookup2(hash, key, VALUE::nil()); }

RVM_API VALUE rb_hash_aset(VALUE hash, VALUE key, VALUE value) {
  quietly([&] { writable(hash_of(hash)).store(key, value); });
  return value;
}

RVM_API void rb_hash_bulk_insert(long count, const VALUE* pairs, VALUE hash) {
  for (long index = 0; index < count; index += 2) rb_hash_aset(hash, pairs[index], pairs[index + 1]);
}

RVM_API VALUE rb_hash_delete(VALUE hash, VALUE key) {
  return quietly([&] { return or_else(writable(hash_of(hash)).erase(key), Value::nil()); });
}

RVM_API VALUE rb_hash_delete_if(VALUE hash) {
  return guarded(
      [&, &call = current_call()] { return try_builtin(*classes.Hash, "delete_if"_sym, hash, {.block = call.block}); });
}

RVM_API size_t rb_hash_size_num(VALUE hash) {
  return quietly([&] { return hash_of(hash).size(); });
}

RVM_API VALUE rb_hash_set_ifnone(VALUE hash, VALUE value) {
  quietly([&] { hash_of(hash).set_default(value); });
  return hash;
}

RVM_API void rb_hash_foreach(VALUE hash, int (*visit)(VALUE key, VALUE value, VALUE data), VALUE data) {
  const Call& call = current_call();
  quietly([&] {
    Hash& table = hash_of(hash);
    const HashIteration iteration(table);
    for (auto entry = iteration.begin(); entry != iteration.end(); ++entry) {
      const VALUE key = (*entry).key;
      const VALUE value = (*entry).value;
      int verdict = kContinue;
      if (!enter_c(call, [&] { verdict = visit(key, value, data); })) return Value::unwind();
      if (verdict == kStop) break;
      if (verdict == kDelete && table.next_position(entry.position) == entry.position) table.erase_at(entry.position);
    }
    return Value::nil();
  });
}

RVM_API VALUE rb_hash(VALUE object) {
  return guarded([&] { return integer(rvm::hash_of(object)); });
}

RVM_API VALUE rb_set_new_capa(size_t) {
  return guarded([] { return call(module_at("Set"), "new"_sym); });
}

RVM_API bool rb_set_add(VALUE set, VALUE element) {
  return guarded([&] { return send_to_set("add?"_sym, set, element).truthy(); });
}

RVM_API bool rb_set_delete(VALUE set, VALUE element) {
  return guarded([&] { return send_to_set("delete?"_sym, set, element).truthy(); });
}

RVM_API bool rb_set_lookup(VALUE set, VALUE element) {
  return guarded([&] { return send_to_set("include?"_sym, set, element).truthy(); });
}

RVM_API size_t rb_set_size(VALUE set) {
  return guarded([&] { return to_long(builtin(&module_at("Set"), "size"_sym, set)); });
}

RVM_API void rb_set_foreach(VALUE set, int (*visit)(VALUE element, VALUE data), VALUE data) {
  const Call& call = current_call();
  guarded([&] {
    const Array& elements = to_array(builtin(&module_at("Set"), "to_a"_sym, set));
    int verdict = kContinue;
    for (long index = 0; index < elements.size() && verdict != kStop; ++index) {
      const VALUE element = elements[index];
      call_back(call, [&] { verdict = visit(element, data); });
      if (verdict == kDelete) send_to_set("delete"_sym, set, element);
    }
  });
}

}  // namespace rvm::capi
