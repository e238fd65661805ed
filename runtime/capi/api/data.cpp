// Objects that wrap a C struct. Such an object is its own mirror, and what C has written there is the truth.
#include <cstdlib>

#include "runtime/capi/api/api.h"
#include "runtime/core/gc/object_space.h"

namespace rvm::capi {

RVM_API void ruby_xfree(void* pointer);

namespace {

using DataFunction = void (*)(void*);

const auto kDefaultFree = reinterpret_cast<DataFunction>(-1);  // NOLINT(performance-no-int-to-ptr)
// CRuby takes an object for young until then, so C code may leave out the barriers as it fills one in.
constexpr uint8_t kCollectionsUntilOld = 3;

// Most C libraries allocate behind the collector's back, so this much is assumed for each object.
constexpr size_t kUnseenBytes = 512;

class DataObject : public Mirror {
 public:
  DataObject() : Mirror(Value(), Type::Data) {}
  ~DataObject() { release(false); }
  void trace(Tracer& tracer);
  void release(bool is_exiting);

  const CDataType* data_type() const { return data_type_of(*this); }

  CData fields = {};
};

constexpr const NativeType* kWithBarriers = &Native::kTypeOf<DataObject>;
constexpr NativeType kWithoutBarriers = {kWithBarriers->trace, kWithBarriers->destroy, false};

std::vector<DataFunction>& exit_hooks = *new std::vector<DataFunction>;

DataObject* as_data(VALUE value) {
  if (!value.is_mirror()) return nullptr;
  Mirror& mirror = Mirror::at(value);
  return mirror.object == Value(mirror) ? static_cast<DataObject*>(&mirror) : nullptr;
}

void DataObject::trace(Tracer& tracer) {
  const CDataType* described = data_type();
  const auto mark_contents = described != nullptr ? described->mark : reinterpret_cast<DataFunction>(fields.words[0]);
  if (described != nullptr && (described->flags & CDataType::kHasBarriers) != 0 && age < kCollectionsUntilOld) {
    if (++age == kCollectionsUntilOld) type = kWithBarriers;
  }
  if (fields.pointer == nullptr || mark_contents == nullptr) return;
  if (described != nullptr && (described->flags & CDataType::kListsItsReferences) != 0) {
    for (const auto* offset = reinterpret_cast<const size_t*>(mark_contents); *offset != SIZE_MAX; ++offset) {
      mark(tracer, *reinterpret_cast<VALUE*>(static_cast<char*>(fields.pointer) + *offset));
    }
    return;
  }
  mark_in_c(tracer, mark_contents, fields.pointer);
}

void DataObject::release(bool is_exiting) {
  const CDataType* described = data_type();
  DataFunction free_contents = described != nullptr ? described->free : reinterpret_cast<DataFunction>(fields.words[1]);
  if (fields.pointer == nullptr || (is_exiting && free_contents == kDefaultFree)) return;
  if (free_contents == kDefaultFree) return ruby_xfree(fields.pointer);
  const uintptr_t flags = described != nullptr ? described->flags : 0;
  const bool is_at_once = (flags & CDataType::kFreesAtOnce) != 0 && !is_exiting;
  // CRuby would have put this struct inside the object, so its own function does not free it.
  const bool is_embeddable = (flags & CDataType::kEmbeddable) != 0 && abi.series >= "3.3";
  for (const DataFunction step : {free_contents, is_embeddable ? ruby_xfree : nullptr}) {
    if (step != nullptr) is_at_once ? step(fields.pointer) : defer(step, fields.pointer);
  }
  if (is_exiting) fields.pointer = nullptr;
}

DataObject& make_data(VALUE klass, bool can_refer) {
  auto& data = make<DataObject>(klass.bits != 0 ? module_of(klass) : *classes.BasicObject);
  data.object = data;
  data.is_hidden = klass.bits == 0;
  data.basic.klass = klass.bits;
  if (can_refer) data.type = &kWithoutBarriers;
  heap::attach_mirror(data, data);
  heap::note_external_growth(kUnseenBytes);
  return data;
}

// Files and databases that a program has left open are closed by this.
void release_all_data() {
  const auto release = [](HeapObject& object, void*) {
    if (!heap::is_mirrored(object) || &Mirror::of(object) != &object) return;
    static_cast<DataObject&>(object).release(true);
  };
  heap::each_object(release, nullptr);
  for (; !exit_hooks.empty(); exit_hooks.pop_back()) defer(exit_hooks.back(), nullptr);
  run_deferred_work();
}

bool descends_from(const CDataType* type, const CDataType* ancestor) {
  while (type != nullptr && type != ancestor) type = type->parent;
  return type != nullptr;
}

}  // namespace

void start_data_objects() { after_finalizers = release_all_data; }

RVM_API VALUE rb_data_object_wrap(VALUE klass, void* pointer, DataFunction mark, DataFunction free) {
  return allocating([&] {
    DataObject& data = make_data(klass, true);
    data.fields = {{reinterpret_cast<uintptr_t>(mark), reinterpret_cast<uintptr_t>(free)}, pointer};
    return data.address();
  });
}

RVM_API VALUE rb_data_typed_object_wrap(VALUE klass, void* pointer, const CDataType* type) {
  return allocating([&] {
    DataObject& data = make_data(klass, type->mark != nullptr);
    data.fields = {{0, 1}, pointer};
    data.fields.words[abi.data_type_word] = reinterpret_cast<uintptr_t>(type);
    data.publish(data.basic.flags | abi.typed_data_flag);
    return data.address();
  });
}

RVM_API void* ruby_xcalloc(size_t count, size_t size);

RVM_API VALUE rb_data_object_zalloc(VALUE klass, size_t size, DataFunction mark, DataFunction free) {
  const VALUE object = rb_data_object_wrap(klass, nullptr, mark, free);
  as_data(object)->fields.pointer = ruby_xcalloc(1, size);
  return object;
}

RVM_API VALUE rb_data_typed_object_zalloc(VALUE klass, size_t size, const CDataType* type) {
  const VALUE object = rb_data_typed_object_wrap(klass, nullptr, type);
  as_data(object)->fields.pointer = ruby_xcalloc(1, size);
  return object;
}

RVM_API int rb_typeddata_inherited_p(const CDataType* type, const CDataType* ancestor) {
  return descends_from(type, ancestor);
}

RVM_API int rb_typeddata_is_kind_of(VALUE object, const CDataType* type) {
  const DataObject* data = as_data(object);
  return data != nullptr && descends_from(data->data_type(), type);
}

RVM_API void* rb_check_typeddata(VALUE object, const CDataType* type) {
  const DataObject* data = as_data(object);
  if (rb_typeddata_is_kind_of(object, type)) return data->fields.pointer;
  leave_by([&] {
    if (data == nullptr || data->data_type() == nullptr) raise_wrong_type(object, type->name);
    raise_error(classes.TypeError, "wrong argument type {} (expected {})", data->data_type()->name, type->name);
  });
}

// RARRAY_PTR calls this before it hands out the elements.
RVM_API void rb_gc_writebarrier_unprotect(VALUE object) {
  if (type_of(object) == Type::Array) static_cast<ArrayMirror&>(Mirror::at(object)).lend(&current_call());
  DataObject* data = as_data(object);
  if (data == nullptr) return;
  data->type = &kWithoutBarriers;
  data->age = kCollectionsUntilOld;
  data->write_barrier_for_all();
}

RVM_API void rb_gc_writebarrier(VALUE owner, VALUE stored) {
  if (DataObject* data = as_data(owner); data != nullptr && stored.is_mirror()) data->write_barrier(Mirror::at(stored));
}

RVM_API void ruby_vm_at_exit(DataFunction hook) { exit_hooks.push_back(hook); }

}  // namespace rvm::capi
