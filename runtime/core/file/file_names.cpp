// Taking file names apart and putting them together.
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <memory>

#include "runtime/core/collection/recursion.h"
#include "runtime/core/encoding/transcoding.h"
#include "runtime/core/file/file_area.h"
#include "runtime/core/file/file_names.h"
#include "runtime/core/io/system.h"
#include "runtime/object/module.h"
#include "runtime/packed/folder.h"

namespace rvm {
namespace {

constexpr size_t kNone = std::string_view::npos;

std::string_view without_final_slashes(std::string_view path) { return path.substr(0, path.find_last_not_of('/') + 1); }
std::string_view without_first_slashes(std::string_view path) {
  return path.substr(std::min(path.find_first_not_of('/'), path.size()));
}

std::string_view last_component(std::string_view path) {
  const std::string_view trimmed = without_final_slashes(path);
  return trimmed.empty() ? path.substr(0, 1) : trimmed.substr(trimmed.rfind('/') + 1);
}

std::string_view extension_of(std::string_view name) {
  const size_t dot = name.rfind('.');
  return dot == kNone || dot < name.find_first_not_of('.') ? "" : name.substr(dot);
}

String& base_name(Value given, String* suffix) {
  String& path = to_path(given);
  std::string_view name = last_component(path.view());
  if (suffix != nullptr) {
    check_ascii_compatible(*suffix);
    const std::string_view removed = suffix->view() == ".*" ? extension_of(name) : suffix->view();
    if (name.size() > removed.size() && name.ends_with(removed) && compatible_encoding(path, *suffix) &&
        is_character_boundary(path, name.data() + name.size() - removed.size() - path.view().data())) {
      name.remove_suffix(removed.size());
    }
  }
  return String::make(name, path.encoding());
}

String& extname(Value given) {
  String& path = to_path(given);
  return String::make(extension_of(last_component(path.view())), path.encoding());
}

String& directory_name(Value given, std::optional<int> levels) {
  if (levels.value_or(1) < 0) raise_error(classes.ArgumentError, "negative level: {}", *levels);
  String& path = to_path(given);
  std::string_view rest = without_first_slashes(path.view());
  for (int level = levels.value_or(1); level > 0 && !rest.empty(); --level) {
    rest = without_final_slashes(rest);
    rest = without_final_slashes(rest.substr(0, rest.rfind('/') + 1));
  }
  const std::string result = (path.view().starts_with('/') ? "/" : "") + std::string(rest);
  return String::make(result.empty() ? "." : result, path.encoding());
}

void append_part(String& path, String& part) {
  if (part.view().starts_with('/')) {
    path.resize(std::ssize(without_final_slashes(path.view())));
  } else if (!path.view().ends_with('/')) {
    path.append("/");
  }
  append_string(path, part);
}

String& part_to_join(Value part) {
  auto* list = part.try_as<Array>();
  if (list == nullptr) {
    auto* text = part.try_as<String>();
    if (text != nullptr && is_ascii_compatible(text->encoding()) && text->view().find('\0') != kNone) {
      raise_error(classes.ArgumentError, "string contains null byte");
    }
    return to_path(part);
  }
  const RecursionGuard guard("join"_sym, part);
  if (guard.recursive()) raise_error(classes.ArgumentError, "recursive array");
  if (list->empty()) return make_ascii_string("");
  String& result = part_to_join((*list)[0]).copy();
  for (long index = 1; index < list->size(); ++index) append_part(result, part_to_join((*list)[index]));
  return result;
}

String& join(Values parts) {
  if (parts.empty()) return make_ascii_string("");
  String& result = part_to_join(parts[0]).copy();
  for (const Value part : parts.subspan(1)) append_part(result, part_to_join(part));
  return result;
}

std::string home_directory(const std::string& user) {
  const char* home = user.empty() ? getenv("HOME") : nullptr;
  if (home != nullptr) return home;
  if (const passwd* entry = user.empty() ? getpwuid(getuid()) : getpwnam(user.c_str())) return entry->pw_dir;
  if (user.empty()) raise_error(classes.ArgumentError, "couldn't find HOME for uid '{}'", getuid());
  raise_error(classes.ArgumentError, "user {} doesn't exist", user);
}

std::string without_dots(std::string_view path) {
  std::string result;
  const std::string_view root = path.substr(0, path.find_first_not_of('/'));
  while (!(path = without_first_slashes(path)).empty()) {
    const std::string_view name = path.substr(0, path.find('/'));
    path.remove_prefix(name.size());
    if (name == "..") {
      result.resize(result.empty() ? 0 : result.rfind('/'));
    } else if (name != ".") {
      result.append("/").append(name);
    }
  }
  return std::string(root).append(without_first_slashes(result));
}

template <bool kExpandsHome>
String& absolute_path(Value given, std::optional<Value> directory) {
  String& path = to_path(given).copy();
  const std::string_view text = path.view();
  std::string base;
  std::string_view rest = text;
  if (kExpandsHome && text.starts_with('~')) {
    const std::string_view user = text.substr(1, text.find('/') - 1);
    base = home_directory(std::string(user));
    if (!base.starts_with('/')) raise_error(classes.ArgumentError, "non-absolute home");
    rest.remove_prefix(1 + user.size());
    if (path.encoding() == EncodingId::UsAscii) path.set_encoding(default_external_encoding());
  } else if (!text.starts_with('/')) {
    String& start = directory && !directory->is_nil() ? absolute_path<kExpandsHome>(*directory, std::nullopt)
                                                      : make_external_string(current_directory());
    if (!is_ascii_only(start)) path.set_encoding(check_compatible(start, path));
    if (path.encoding() == EncodingId::UsAscii) path.set_encoding(start.encoding());
    base = start.view();
  }
  if (!base.empty() && !base.ends_with('/')) base += '/';
  return String::make(without_dots(base.append(base.empty() ? rest : without_first_slashes(rest))), path.encoding());
}

// What realpath(3) refuses: a missing last name, or a link such as /proc's that leads to something without a name.
std::string resolve_links(const Path& whole, bool may_be_missing) {
  constexpr int kMostLinks = 40;
  const char* operation = may_be_missing ? "realpath_rec" : "rb_realpath_internal";
  if (errno != ENOENT || (!may_be_missing && packed::access(whole, F_OK) < 0)) check_call(-1, operation, whole);
  std::string path = whole.text();
  for (int links = 0; links < kMostLinks; ++links) {
    const std::string name(last_component(path));
    const std::string folder(directory_name(String::make(path), 1).view());
    const std::unique_ptr<char, decltype(&free)> real(packed::realpath(folder.c_str()), free);
    if (!real) raise_path_error(errno, operation, folder, whole.encoding());
    const std::string base = std::string(without_final_slashes(real.get())) + "/";
    char target[PATH_MAX];
    const long length = packed::readlink((base + name).c_str(), target, sizeof target);
    if (length < 0) return base + name;
    path = (target[0] == '/' ? "" : base) + std::string(target, length);
    if (packed::access(path.c_str(), F_OK) < 0 && packed::access((base + name).c_str(), F_OK) == 0) return base + name;
  }
  raise_path_error(ELOOP, operation, whole.text(), whole.encoding());
}

template <bool kMayBeMissing>
String& real_path(Value given, std::optional<Value> directory) {
  String& path = to_path(given);
  const bool relative = directory && !directory->is_nil() && !path.view().starts_with('/');
  const Path whole(relative ? join({{*directory, Value(path)}}) : path);
  const std::unique_ptr<char, decltype(&free)> resolved(packed::realpath(whole), free);
  // ".." may follow the name of a file, which realpath(3) refuses.
  if (const size_t up = whole.text().find("/.."); !resolved && errno == ENOTDIR && up != kNone && up > 0) {
    const std::string_view rest = std::string_view(whole.text()).substr(up + 3);
    if (rest.empty() || rest[0] == '/') {
      String& head = real_path<false>(String::make(whole.text().substr(0, up), whole.encoding()), std::nullopt);
      return real_path<kMayBeMissing>(
          join({{Value(directory_name(head, 1)), Value(String::make(rest, head.encoding()))}}), std::nullopt);
    }
  }
  String& found = String::make(resolved ? resolved.get() : resolve_links(whole, kMayBeMissing), whole.encoding());
  String* converted = found.encoding() != path.encoding() ? try_transcode(found, path.encoding()) : nullptr;
  String& result = converted != nullptr ? *converted : found;
  if (!kMayBeMissing) result.set_encoding(path.encoding());
  if (code_range(result) == CodeRange::Broken) result.set_encoding(EncodingId::Binary);
  return result;
}

// A slash comes before any other byte, so that a folder's files follow it directly.
int compare_paths(String& left, String& right) {
  const auto rank = [](char byte) { return byte == '/' ? 0 : static_cast<uint8_t>(byte); };
  const std::string_view first = left.view();
  const std::string_view second = right.view();
  const auto [ours, theirs] = std::ranges::mismatch(first, second);
  if (ours == first.end()) return theirs == second.end() ? 0 : -1;
  return theirs == second.end() || rank(*ours) > rank(*theirs) ? 1 : -1;
}

void define_path_order(Module& klass) {
  static Module* pathname = &klass;
  heap::pin(pathname);
  ClassBuilder(klass).method("<=>", [](Value self, Value other) -> std::optional<int> {
    if (!is_kind_of(other, *pathname)) return std::nullopt;
    return compare_paths(to_string(get_ivar(self, "@path"_sym)), to_string(get_ivar(other, "@path"_sym)));
  });
}

}  // namespace

std::string current_directory() {
  const std::unique_ptr<char, decltype(&free)> path(packed::getcwd(), free);
  if (!path) raise_errno(errno, "getcwd");
  return path.get();
}

void define_file_names() {
  ClassBuilder file(classes.File);
  file.singleton_function("basename", base_name);
  file.singleton_function("extname", extname);
  file.singleton_function("dirname", directory_name);
  file.singleton_function("split", [](Value given) -> Array& {
    String& path = to_path(given);
    return Array::of(directory_name(path, 1), base_name(path, nullptr));
  });
  file.singleton_function("join", join);
  file.singleton_function("expand_path", absolute_path<true>);
  file.singleton_function("absolute_path", absolute_path<false>);
  file.singleton_function("absolute_path?", [](Value path) { return to_path(path).view().starts_with('/'); });
  file.singleton_function("realpath", real_path<false>);
  file.singleton_function("realdirpath", real_path<true>);
  file.singleton_function("path", [](Value path) -> String& { return to_path(path).copy(); });
  define_primitive("to_path", to_path);
  define_primitive("define_path_order", define_path_order);
  define_primitive("home_directory", [](String& user) -> String& {
    return make_external_string(home_directory(std::string(user.view())));
  });
}

}  // namespace rvm
