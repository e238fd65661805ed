#include "runtime/interp/variables.h"

#include <algorithm>

#include "runtime/interp/code.h"
#include "runtime/interp/warnings.h"
#include "runtime/object/error.h"
#include "runtime/object/shape.h"

namespace rvm {
namespace {

// Only the JIT and the fast forms read these. A site that has seen too many shapes, as a base class's methods do, does
// as well without them.
bool is_news(const IvarSite& site, ShapeId shape) {
  return !site.megamorphic && std::ranges::count(site.seen(), shape, &IvarSite::Entry::shape) == 0;
}

Value remember(Code& code, ConstantSite& site, Value value) {
  site.value = value;
  site.depend_on(site.name);
  code.write_barrier(value);
  return value;
}

}  // namespace

void IvarSite::remember(ShapeId before, const Shape& after) {
  const uint32_t index = after.index_of(name);
  megamorphic = entry_count == kMostShapes;
  if (!megamorphic) entries[entry_count++] = {before, after.id, index, index < after.inline_capacity};
}

Value read_ivar(IvarSite& site, Value object) {
  const ShapeId shape = object.shape_id();
  if (is_news(site, shape)) site.remember(shape, shape_of(object));
  const uint32_t index = index_of_ivar(shape, site.name);
  if (index < shape_summaries[shape].inline_capacity) return object.as<Object>().inline_slots()[index];
  if (index == Shape::kAbsent) return Value::nil();
  return index != Shape::kAskTable ? ivar_at(object, index) : get_ivar(object, site.name);
}

void write_ivar(IvarSite& site, Value object, Value value) {
  const ShapeId shape = object.shape_id();
  if (!try_set_inline_ivar(object, site.name, value)) set_ivar(object, site.name, value);
  if (is_news(site, shape)) site.remember(shape, shape_of(object));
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
