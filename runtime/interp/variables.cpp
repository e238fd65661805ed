#include "runtime/interp/variables.h"

#include "runtime/interp/code.h"
#include "runtime/interp/warnings.h"
#include "runtime/object/error.h"
#include "runtime/object/shape.h"

namespace rvm {
namespace {

// For the sites that have seen too many shapes, as a base class's methods do. What a shape says never changes.
struct SharedEntry {
  Symbol name;
  IvarSite::Entry entry;
};
using SharedEntries = std::array<SharedEntry, 16384>;
SharedEntries shared_reads;
SharedEntries shared_writes;

SharedEntry& place_in(SharedEntries& shared, ShapeId shape, Symbol name) {
  return shared[(shape * 61 + name.id) % shared.size()];
}

inline const IvarSite::Entry* find_entry(const IvarSite& site, SharedEntries& shared, ShapeId shape) {
  if (site.megamorphic) {
    const SharedEntry& place = place_in(shared, shape, site.name);
    return place.name == site.name && place.entry.shape == shape ? &place.entry : nullptr;
  }
  for (const IvarSite::Entry& entry : site.seen()) {
    if (entry.shape == shape) return &entry;
  }
  return nullptr;
}

void remember(IvarSite& site, SharedEntries& shared, ShapeId before, const Shape& after) {
  const uint32_t index = after.index_of(site.name);
  const IvarSite::Entry entry{before, after.id, index, index < after.inline_capacity};
  site.megamorphic = site.entry_count == IvarSite::kMostShapes;
  if (site.megamorphic) {
    place_in(shared, before, site.name) = {site.name, entry};
  } else {
    site.entries[site.entry_count++] = entry;
  }
}

Value remember(Code& code, ConstantSite& site, Value value) {
  site.value = value;
  site.depend_on(site.name);
  code.write_barrier(value);
  return value;
}

}  // namespace

Value read_ivar(IvarSite& site, Value object) {
  const IvarSite::Entry* entry = find_entry(site, shared_reads, object.shape_id());
  if (entry != nullptr && entry->is_inline) return object.as<Object>().inline_slots()[entry->index];
  if (entry != nullptr && entry->index == Shape::kAbsent) return Value::nil();
  if (entry != nullptr && entry->index != Shape::kAskTable) return ivar_at(object, entry->index);
  if (entry == nullptr) remember(site, shared_reads, object.shape_id(), shape_of(object));
  return get_ivar(object, site.name);
}

void write_ivar(IvarSite& site, Value object, Value value) {
  const ShapeId shape = object.shape_id();
  const IvarSite::Entry* entry = find_entry(site, shared_writes, shape);
  if (entry != nullptr && entry->is_inline) {
    object.heap()->header.shape = entry->next_shape;
    object.as<Object>().inline_slots()[entry->index] = value;
    return object.heap()->write_barrier(value);
  }
  if (entry != nullptr && entry->next_shape == shape && entry->index != Shape::kAskTable)
    return set_ivar_at(object, entry->index, value);
  set_ivar(object, site.name, value);
  if (entry == nullptr) remember(site, shared_writes, shape, shape_of(object));
}

Value read_constant(Code& code, ConstantSite& site) {
  if (!site.value.is_unset()) return site.value;
  const Value value = find_lexical_constant(code.scope(), site.name);
  return value.is_unset() ? get_lexical_constant(code.scope(), site.name) : remember(code, site, value);
}

Value read_scoped_constant(Code& code, ConstantSite& site, Value scope) {
  if (scope == site.scope && !site.value.is_unset()) return site.value;
  site.scope_varies = site.scope_varies || (scope != site.scope && !site.scope.is_unset());
  const Value value = find_scoped_constant(scope, site.name);
  if (value.is_unset()) return get_scoped_constant(scope, site.name);
  site.scope = scope;
  code.write_barrier(scope);
  return remember(code, site, value);
}

Value read_global_with_warning(GlobalCell& cell) {
  if (cell.getter != nullptr) return cell.getter(cell);
  if (!cell.assigned && cell.setter == nullptr && cell.value.is_nil()) {
    warn_verbose(fmt::format("global variable '{}' not initialized", name_of(cell.name)));
  }
  return cell.value;
}

}  // namespace rvm
