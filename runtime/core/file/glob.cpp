// Finding the files that match a shell pattern. Names are handled as bytes, and take the pattern's encoding at the end.
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>

#include "runtime/core/file/file_area.h"
#include "runtime/core/file/file_matching.h"
#include "runtime/core/io/system.h"
#include "runtime/packed/folder.h"
#include "runtime/packed/listing.h"

namespace rvm {
namespace {

constexpr size_t kNone = std::string_view::npos;

using Parts = std::span<const std::string>;

bool is_balanced(std::string_view text) { return std::ranges::count(text, '{') == std::ranges::count(text, '}'); }
bool is_literal(std::string_view part) { return part.find_first_of("*?[") == kNone; }

// Braces in the name after "**/" stay, so that the tree is walked once and its files come in one order.
std::vector<std::string> choices_in(const std::string& pattern, int flags) {
  const size_t recursion = pattern.find("**/");
  if (recursion == kNone || (recursion > 0 && pattern[recursion - 1] != '/')) return expand_braces(pattern, flags);
  const size_t end = std::min(pattern.find('/', recursion + 3), pattern.size() - 1) + 1;
  const std::string head = pattern.substr(0, recursion);
  const std::string middle = pattern.substr(recursion, end - recursion);
  if (middle.find('{') == kNone || !is_balanced(head) || !is_balanced(middle)) return expand_braces(pattern, flags);
  std::vector<std::string> choices;
  for (const std::string& before : expand_braces(head, flags)) {
    for (const std::string& after : choices_in(pattern.substr(end), flags)) choices.push_back(before + middle + after);
  }
  return choices;
}

std::vector<std::string> parts_of(std::string_view pattern) {
  std::vector<std::string> parts;
  for (size_t end = 0; end != kNone; pattern.remove_prefix(end == kNone ? 0 : end + 1)) {
    end = end_of_name(pattern);
    const std::string_view part = pattern.substr(0, end);
    const bool adds_nothing = end != kNone && !parts.empty() && parts.back() == "**" && (part == "**" || part.empty());
    if (!adds_nothing) parts.emplace_back(part);
  }
  return parts;
}

class Search {
 public:
  Search(int flags, std::string base, bool sorts, EncodingId encoding, Array& found)
      : flags_(flags & (kDotMatch | kNoEscape)),
        base_(std::move(base)),
        sorts_(sorts),
        encoding_(encoding),
        found_(found) {}

  // `prefix` is empty or ends in a slash. "." matches only in the first directory that a wildcard reads.
  void walk(const std::string& prefix, Parts parts, bool is_first) {
    check_stack_depth();
    const std::string& part = parts[0];
    const Parts rest = parts.subspan(1);
    if (part == "**" && !rest.empty()) return descend(prefix, rest, is_first && (flags_ & kDotMatch) != 0);
    if (is_literal(part)) {
      const std::string path = prefix + unescaped(part);
      struct stat status = {};
      if (!rest.empty()) return walk(path + "/", rest, is_first);
      if (!path.empty() && packed::lstat(on_disk(path).c_str(), &status) == 0) add(path);
      return;
    }
    const auto wanted = [&](const Entry& entry) { return matches(part, entry.name, is_first); };
    for (const Entry& entry : entries(prefix, wanted)) accept(prefix, entry, rest);
  }

 private:
  struct Entry {
    std::string name;
    unsigned char type;
  };

  void add(const std::string& path) { found_.push(String::make(path, encoding_)); }
  std::string on_disk(const std::string& path) const { return path.starts_with('/') ? path : base_ + "/" + path; }

  std::string unescaped(std::string_view part) const {
    std::string text;
    for (size_t index = 0; index < part.size(); ++index) {
      if (part[index] == '\\' && (flags_ & kNoEscape) == 0) ++index;
      if (index < part.size()) text += part[index];
    }
    return text;
  }

  bool matches(const std::string& part, const std::string& name, bool is_first) const {
    if (name == ".." || (name == "." && !is_first)) return false;
    return is_literal(part) ? name == unescaped(part) : matches_pattern(part, name, flags_, encoding_);
  }

  // None if the directory cannot be read.
  std::vector<Entry> entries(const std::string& prefix, const std::function<bool(const Entry&)>& wanted) const {
    const std::string path = on_disk(prefix);
    packed::Listing listing;
    const int result = with_descriptors([&] { return listing.open(path.c_str()); });
    if (result < 0 && (errno == EMFILE || errno == ENFILE || errno == ENOMEM)) {
      raise_path_error(errno, "glob_opendir", path, encoding_);
    }
    std::vector<Entry> list;
    while (const auto found = listing.next()) {
      Entry entry = {std::string(found->name), found->type};
      struct stat status = {};
      if (entry.type == DT_UNKNOWN &&
          fstatat(listing.descriptor(), entry.name.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0) {
        entry.type = IFTODT(status.st_mode);
      }
      if (wanted(entry)) list.push_back(std::move(entry));
    }
    if (sorts_) std::ranges::sort(list, {}, &Entry::name);
    return list;
  }

  void accept(const std::string& prefix, const Entry& entry, Parts rest) {
    if (rest.empty()) return add(prefix + entry.name);
    if (entry.type != DT_REG) walk(prefix + entry.name + "/", rest, false);
  }

  bool is_to_enter(const Entry& entry) const {
    if (entry.type != DT_DIR || entry.name == "." || entry.name == "..") return false;
    return entry.name[0] != '.' || (flags_ & kDotMatch) != 0;
  }

  // Matches `rest` in this directory and in every one below it, without following links.
  void descend(const std::string& prefix, Parts rest, bool is_first) {
    check_stack_depth();
    poll();
    const bool is_special = rest[0].empty() || rest[0] == ".." || (rest[0] == "." && rest.size() > 1);
    if (is_special) walk(prefix, rest, is_first);
    struct stat status = {};
    if (rest.size() == 1 && rest[0].empty() && prefix.empty() && base_ != "." &&
        packed::stat((base_ + "/").c_str(), &status) == 0) {
      add("/");
    }
    const std::vector<std::string> choices = is_special ? std::vector<std::string>() : expand_braces(rest[0], flags_);
    const auto is_match = [&](const Entry& entry) {
      return std::ranges::any_of(choices, [&](const std::string& part) { return matches(part, entry.name, is_first); });
    };
    for (const Entry& entry : entries(prefix, [&](const Entry& each) { return is_to_enter(each) || is_match(each); })) {
      if (entry.type != DT_DIR || is_match(entry)) accept(prefix, entry, rest.subspan(1));
      if (is_to_enter(entry)) descend(prefix + entry.name + "/", rest, false);
    }
  }

  int flags_;
  std::string base_;
  bool sorts_;
  EncodingId encoding_;
  Array& found_;
};

Array& glob(Value patterns, int flags, Value base, bool sorts) {
  auto* single = patterns.try_as<String>();
  if (single != nullptr && is_ascii_compatible(single->encoding()) && single->view().find('\0') != kNone) {
    raise_error(classes.ArgumentError, "nul-separated glob pattern is deprecated");
  }
  Array* list = single != nullptr ? nullptr : try_to_array(patterns);
  if (list == nullptr) list = &Array::of(patterns);
  const std::string folder = base.is_nil() ? "" : Path(base).text();
  Array& found = Array::make();
  for (long index = 0; index < list->size(); ++index) {
    const Path pattern((*list)[index]);
    const EncodingId encoding =
        pattern.encoding() == EncodingId::UsAscii ? default_external_encoding() : pattern.encoding();
    Search search(flags, folder.empty() ? "." : folder, sorts, encoding, found);
    for (const std::string& choice : choices_in(pattern.text(), flags)) search.walk("", parts_of(choice), true);
  }
  return found;
}

}  // namespace

void define_glob() { define_primitive("glob", glob); }

}  // namespace rvm
