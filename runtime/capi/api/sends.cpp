// Expands sends.def.
#include "runtime/capi/api/api.h"

namespace rvm::capi {
namespace {

// What one row has looked up, at its first call.
struct Row {
  const char* module_path;
  const char* method_name;
  Module* module = nullptr;
  Symbol method = {};

  Row& resolved() {
    if (method) return *this;
    if (module_path != nullptr) heap::pin(module = &module_at(module_path));
    method = intern(method_name);
    return *this;
  }
};

enum class Form : uint8_t { Builtin, Sent, Function, InRuby };

Value perform(Form form, const Row& row, Values values) {
  switch (form) {
    case Form::Builtin: return try_builtin(*row.module, row.method, values[0], {values.subspan(1)});
    case Form::Sent: return try_call(values[0], row.method, {values.subspan(1)});
    case Form::Function: return try_builtin(class_of(row.module), row.method, row.module, {values});
    default: return try_call(support_module(), row.method, {values});
  }
}

[[gnu::noinline]] VALUE send(Form form, Row& row, long count, VALUE first, VALUE second, VALUE third) {
  const VALUE given[] = {first, second, third};
  return guarded([&] { return perform(form, row.resolved(), ValueList(count, given).values()); });
}

[[gnu::noinline]] VALUE send_list(Row& row, int count, const VALUE* given, VALUE receiver) {
  return guarded([&] {
    row.resolved();
    return try_builtin(*row.module, row.method, receiver, {ValueList(count, given).values()});
  });
}

}  // namespace

// A caller passes only as many as the row says, and the registers of the others are not looked at.
#define ROW(function, form, module, method, parameters)             \
  RVM_API VALUE function(VALUE first, VALUE second, VALUE third) {  \
    static constinit Row row = {module, method};                    \
    return send(Form::form, row, parameters, first, second, third); \
  }
#define BUILTIN(function, klass, method, parameters) ROW(function, Builtin, klass, method, parameters)
#define SENT(function, method, parameters) ROW(function, Sent, nullptr, method, parameters)
#define FUNCTION(function, module, method, parameters) ROW(function, Function, module, method, parameters)
#define IN_RUBY(function, parameters) ROW(function, InRuby, nullptr, #function, parameters)
#define LISTED(function, klass, method)                                   \
  RVM_API VALUE function(int count, const VALUE* given, VALUE receiver) { \
    static constinit Row row = {klass, method};                           \
    return send_list(row, count, given, receiver);                        \
  }
#include "runtime/capi/api/sends.def"

}  // namespace rvm::capi
