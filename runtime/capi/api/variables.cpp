// The variables that extensions link against, and Ruby's global variables.
#include "runtime/capi/api/api.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/globals.h"

namespace rvm::capi {

extern "C" {
#define EAGER(variable, name) VALUE variable;
#define LAZY EAGER
#define GLOBAL EAGER
#include "runtime/capi/api/variables.def"
#undef EAGER
#undef LAZY
#undef GLOBAL
VALUE rb_eFatal;
VALUE rb_default_rs;
VALUE rb_argv0;
int ruby_api_version[3];
int ruby_patchlevel;
char ruby_version[16], ruby_engine[16], ruby_platform[64], ruby_release_date[16], ruby_description[128];
}

namespace {

using Getter = VALUE (*)(ID, VALUE*);
using Setter = void (*)(VALUE, ID, VALUE*);

// A global variable that C code keeps.
struct Hooks {
  VALUE* variable;
  Getter getter;
  Setter setter;
};

// A variable of C's that follows a global one.
struct Follower {
  GlobalCell* cell;
  VALUE* variable;
  void (*setter)(GlobalCell&, Value);
};
std::vector<Follower>& followers = *new std::vector<Follower>;

VALUE pinned(Value value) {
  heap::pin(value);
  return value;
}

void write_and_follow(GlobalCell& cell, Value value) {
  const Follower follower = *std::ranges::find(followers, &cell, &Follower::cell);
  if (follower.setter != nullptr) follower.setter(cell, value);
  if (follower.setter == nullptr) cell.value = value;
  *follower.variable = read_global(cell);
}

void follow(VALUE& variable, const char* name) {
  GlobalCell& cell = global_cell(intern(name));
  if (std::ranges::count(followers, &cell, &Follower::cell) != 0) return;
  followers.push_back({&cell, &variable, cell.setter});
  define_global(name, cell.getter, write_and_follow);
  variable = read_global(cell);
}

Symbol global_named(std::string_view name) {
  return intern(name.starts_with('$') ? std::string(name) : fmt::format("${}", name));
}

Value read_hooked(GlobalCell& cell) {
  const Hooks& hooks = *static_cast<Hooks*>(cell.context);
  if (hooks.getter == nullptr) return hooks.variable != nullptr ? hooks.variable->get() : Value::nil();
  return checked(call_from_ruby({}, [&] { return hooks.getter(cell.name, hooks.variable); }));
}

void write_hooked(GlobalCell& cell, Value value) {
  const Hooks& hooks = *static_cast<Hooks*>(cell.context);
  const VALUE given = value;
  if (hooks.setter != nullptr) {
    checked(call_from_ruby({}, [&] { return hooks.setter(given, cell.name, hooks.variable), VALUE::nil(); }));
  } else if (hooks.variable != nullptr) {
    *hooks.variable = given;
  }
}

void define_hooked(const char* name, const Hooks& hooks, bool is_writable) {
  guarded([&] {
    const Symbol full_name = global_named(name);
    global_cell(full_name).context = new Hooks(hooks);
    define_global(name_of(full_name), read_hooked, is_writable ? write_hooked : refuse_assignment);
    if (hooks.variable != nullptr) register_address(hooks.variable);
  });
}

// C code may assign to $VERBOSE through the pointer. That takes effect when it next asks for the pointer, as it does to
// restore the old value, and does not reach Ruby code that runs in between.
VALUE* copy_of_global(Symbol name, VALUE& copy, VALUE& known) {
  return quietly([&] {
    if (copy.bits != known.bits) write_global(global_cell(name), copy);
    copy = known = read_global(global_cell(name));
    return &copy;
  });
}

}  // namespace

void export_builtin_classes() {
#define EAGER(variable, name) variable = *classes.name;
#define LAZY(variable, path)
#define GLOBAL(variable, name)
#include "runtime/capi/api/variables.def"
#undef EAGER
#undef LAZY
#undef GLOBAL
  String& newline = String::make("\n", EncodingId::UsAscii);
  freeze(newline);
  rb_default_rs = pinned(newline);
  const auto copy_constant = [](Symbol name, std::span<char> text) {
    to_string(get_constant(*classes.Object, name)).view().copy(text.data(), text.size() - 1);
  };
  copy_constant("RUBY_VERSION"_sym, ruby_version);
  copy_constant("RUBY_ENGINE"_sym, ruby_engine);
  copy_constant("RUBY_PLATFORM"_sym, ruby_platform);
  copy_constant("RUBY_RELEASE_DATE"_sym, ruby_release_date);
  copy_constant("RUBY_DESCRIPTION"_sym, ruby_description);
  rb_argv0 = pinned(read_global(global_cell("$0"_sym)));
  ruby_api_version[0] = abi.series[0] - '0';
  ruby_api_version[1] = abi.series[2] - '0';
}

void export_variable(std::string_view name) {
#define EAGER(variable, name)
#define LAZY(variable, path) \
  if (name == #variable) variable = pinned(module_at(path));
#define GLOBAL(variable, global) \
  if (name == #variable) follow(variable, global);
#include "runtime/capi/api/variables.def"
  if (name == "rb_eFatal") rb_eFatal = pinned(fatal_class());
}

RVM_API VALUE rb_gv_get(const char* name) {
  return guarded([&] { return read_global(global_cell(global_named(name))); });
}

RVM_API VALUE rb_gv_set(const char* name, VALUE value) {
  guarded([&] { write_global(global_cell(global_named(name)), value); });
  return value;
}

RVM_API void rb_define_hooked_variable(const char* name, VALUE* variable, Getter getter, Setter setter) {
  define_hooked(name, {variable, getter, setter}, true);
}

RVM_API void rb_define_variable(const char* name, VALUE* variable) {
  define_hooked(name, {variable, nullptr, nullptr}, true);
}

RVM_API void rb_define_readonly_variable(const char* name, VALUE* variable) {
  define_hooked(name, {variable, nullptr, nullptr}, false);
}

RVM_API void rb_define_virtual_variable(const char* name, Getter getter, Setter setter) {
  const Getter nothing = [](ID, VALUE*) { return VALUE::from_bits(RVM_FALSE); };
  define_hooked(name, {nullptr, getter != nullptr ? getter : nothing, setter}, setter != nullptr);
}

RVM_API void rb_gvar_readonly_setter(VALUE value, ID name, VALUE*) {
  guarded([&] { refuse_assignment(global_cell(name), value); });
}

RVM_API VALUE rb_gvar_var_getter(ID, const VALUE* variable) { return variable != nullptr ? *variable : VALUE::nil(); }
RVM_API void rb_gvar_var_setter(VALUE value, ID, VALUE* variable) { *variable = value; }

RVM_API void rb_alias_variable(ID name, ID existing) {
  guarded([&] { alias_global(name, existing); });
}

RVM_API VALUE* rb_ruby_verbose_ptr() {
  static VALUE copy, known;
  return copy_of_global("$VERBOSE"_sym, copy, known);
}

RVM_API VALUE* rb_ruby_debug_ptr() {
  static VALUE copy, known;
  return copy_of_global("$DEBUG"_sym, copy, known);
}

RVM_API VALUE rb_get_argv() {
  return guarded([] { return get_constant(*classes.Object, "ARGV"_sym); });
}

}  // namespace rvm::capi
