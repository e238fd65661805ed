// Defines the global variables that hold separators.
#include "runtime/core/string/separators.h"

#include "runtime/core/regexp/regexp.h"
#include "runtime/interp/semantics.h"
#include "runtime/interp/warnings.h"

namespace rvm {

Separators separators;

namespace {

Value& storage_of(GlobalCell& cell) { return *static_cast<Value*>(cell.context); }

Value checked_field_separator(Symbol name, Value value) {
  if (value.is<Regexp>()) return value;
  String* text = try_to_string(value);
  if (text == nullptr) raise_error(classes.TypeError, "value of {} must be String or Regexp", name_of(name));
  return *text;
}

void set_separator(GlobalCell& cell, Value value) {
  Value& storage = storage_of(cell);
  if (!value.is_nil()) {
    if (&storage == &separators.input_field) {
      value = checked_field_separator(cell.name, value);
    } else if (!value.is<String>()) {
      raise_error(classes.TypeError, "value of {} must be String", name_of(cell.name));
    } else if (&storage == &separators.input_record && value.shape_id() != RVM_SHAPE_FROZEN_STRING) {
      value = frozen_copy(value.as<String>().copy());
    }
    warn_deprecated(fmt::format("non-nil '{}' is deprecated", name_of(cell.name)));
  }
  storage = value;
}

void define_separator(std::initializer_list<const char*> names, Value& storage) {
  heap::add_root(&storage);
  for (const char* name : names) {
    GlobalCell& cell = global_cell(intern(name));
    cell.context = &storage;
    cell.assigned = true;
    cell.getter = [](GlobalCell& self) { return storage_of(self); };
    cell.setter = set_separator;
  }
}

}  // namespace

void define_separators() {
  separators.input_record = interned_string("\n", EncodingId::UsAscii);
  define_separator({"$/", "$-0"}, separators.input_record);
  define_separator({"$\\"}, separators.output_record);
  define_separator({"$,"}, separators.output_field);
  define_separator({"$;", "$-F"}, separators.input_field);
}

}  // namespace rvm
