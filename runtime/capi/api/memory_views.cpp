// Memory views: one extension showing another the bytes of its objects.
#include "runtime/capi/api/api.h"

namespace rvm::capi {

namespace {

struct View;

struct Exporter {
  bool (*get)(VALUE object, View* view, int flags);
  bool (*release)(VALUE object, View* view);
  bool (*is_available)(VALUE object);
};

struct View {
  VALUE object;
  char* data;
  long byte_count;
  bool is_read_only;
  const char* format;
  long item_size;
  const void* components;
  size_t component_count;
  long dimensions;
  const long* shape;
  const long* strides;
  const long* sub_offsets;
  void* private_data;
  const Exporter* exporter;
};

std::vector<std::pair<Module*, const Exporter*>>& exporters = *new std::vector<std::pair<Module*, const Exporter*>>;

const Exporter* exporter_for(VALUE object) {
  for (const Module* klass = &class_of(object); klass != nullptr; klass = klass->superclass) {
    const auto found = std::ranges::find(exporters, klass, [](const auto& entry) { return entry.first; });
    if (found != exporters.end()) return found->second->is_available(object) ? found->second : nullptr;
  }
  return nullptr;
}

}  // namespace

RVM_API bool rb_memory_view_register(VALUE klass, const Exporter* exporter) {
  quietly([&] { heap::pin(exporters.emplace_back(&module_of(klass), exporter).first); });
  return true;
}

RVM_API bool rb_memory_view_available_p(VALUE object) { return exporter_for(object) != nullptr; }

RVM_API bool rb_memory_view_init_as_byte_array(View* view, VALUE object, char* data, long count, bool is_read_only) {
  *view = {object, data, count, is_read_only, nullptr, 1, nullptr, 0, 1, nullptr, nullptr, nullptr, nullptr, nullptr};
  return true;
}

RVM_API bool rb_memory_view_get(VALUE object, View* view, int flags) {
  const Exporter* exporter = exporter_for(object);
  if (exporter == nullptr || !exporter->get(object, view, flags)) return false;
  view->exporter = exporter;
  return true;
}

RVM_API bool rb_memory_view_release(View* view) {
  if (view->exporter == nullptr || !view->exporter->release(view->object, view)) return false;
  view->object = VALUE::nil();
  view->exporter = nullptr;
  return true;
}

RVM_API char* rb_memory_view_get_item_pointer(const View* view, const long* indices) {
  long offset = 0;
  long stride = view->item_size;
  for (long dimension = view->dimensions - 1; dimension >= 0; --dimension) {
    offset += indices[dimension] * (view->strides != nullptr ? view->strides[dimension] : stride);
    if (view->shape != nullptr) stride *= view->shape[dimension];
  }
  return view->data + offset;
}

}  // namespace rvm::capi
