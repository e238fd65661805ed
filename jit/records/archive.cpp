#include "jit/records/archive.h"

#include <fmt/core.h>

#include "jit/manager/fault.h"
#include "jit/records/traits.h"
#include "runtime/packed/archive.h"

namespace rvm::jit {
namespace {

// A program that evaluates code without end must not fill the memory or the store with it.
constexpr size_t kMostShelves = 8192;
constexpr size_t kMostCodesOfShelf = 4096;

// The options that are there to change the code. Runs that differ in them share no records.
std::string dialect_of(const JitOptions& options) {
  std::string dialect = to_bytes(options.ahead_of_time, options.inlining, options.escape_analysis);
  for (const JitOptions::Number& number :
       {options.tier, options.max_mutations, options.inline_size, options.hot_inline_size, options.force_exit}) {
    dialect += to_bytes(number.has_value(), number.value_or(0));
  }
  return dialect;
}

std::string_view last_part_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::optional<std::string> read_packed(std::string_view name) {
  return packed::read_entry(std::string(packed::kStoreEntryPrefix).append(name));
}

}  // namespace

Archive::Archive(const JitOptions& options, const LaunchEnvironment& environment, std::string program_name)
    : options_(options), program_name_(std::move(program_name)), dialect_(dialect_of(options)) {
  // A profiler has to be told of code as it is made.
  if (!options.uses_store() || options.perf_map || options.maps_code) return;
  if (packed::has_machine_code()) {
    store_ = CodeStore::read_only(read_packed);
    opened_with_ = CodeStore::Creation::None;
  } else {
    folder_ = store_folder(options, environment);
  }
}

void Archive::open(CodeStore::Creation creation) {
  opened_with_ = creation;
  try {
    store_ = CodeStore::open(folder_, store_capacity(options_), creation);
  } catch (const Fault& fault) {
    // Having no cache folder is ordinary, and not worth a warning on every run.
    if (!options_.store_folder.empty() || dynamic_cast<const Untrusted*>(&fault) != nullptr)
      std::fputs(fmt::format("rvm: warning: {}\n", fault.what()).c_str(), stderr);
    folder_.clear();
    store_ = nullptr;
  }
}

bool Archive::may_hold_records() {
  if (!opened_with_) open(CodeStore::Creation::None);
  return store_ != nullptr;
}

CodeStore* Archive::store_for_writing() {
  if (!is_in_use()) return nullptr;
  if (opened_with_ != CodeStore::creation_for(options_)) open(CodeStore::creation_for(options_));
  return store_.get();
}

Shelf Archive::read_shelf(const std::string& name) {
  if (!may_hold_records()) return {};
  return Shelf::from_bytes(store_->read(CodeStore::Kind::Shelf, dialect_ + name).value_or(""));
}

Archive::Place Archive::place_of(const Code& code) {
  const std::string name =
      code.is_core() ? fmt::format("/{}", last_part_of(program_name_)) : std::string(last_part_of(code.script().path));
  auto shelf = shelves_.find(name);
  if (shelf == shelves_.end() && shelves_.size() == kMostShelves) return {};
  if (shelf == shelves_.end()) {
    shelf = shelves_.emplace(name, read_shelf(name)).first;
    shelf->second.drop_profiles();
  }
  return {&shelf->first, &shelf->second, key_of(code)};
}

CodeRecord* Archive::find(Place place) {
  if (place.shelf == nullptr) return nullptr;
  const auto found = place.shelf->codes.find(place.key);
  if (found == place.shelf->codes.end()) return nullptr;
  found->second.was_used = true;
  return &found->second;
}

CodeRecord* Archive::find_whole(Place place) {
  if (place.shelf != nullptr && !std::exchange(place.shelf->is_whole, true)) {
    Shelf stored = read_shelf(*place.name);
    std::erase_if(place.shelf->codes, [&](const auto& entry) { return !stored.codes.contains(entry.first); });
    place.shelf->catch_up_with(std::move(stored));
  }
  return find(place);
}

void Archive::drop_units(Place place, TargetRecord& target) {
  if (place.shelf->is_whole) return;
  target.units.clear();
  target.has_dropped_units = true;
}

CodeRecord* Archive::change(Place place) {
  if (place.shelf == nullptr || (find_whole(place) == nullptr && place.shelf->codes.size() >= kMostCodesOfShelf))
    return nullptr;
  CodeRecord& record = place.shelf->codes[place.key];
  record.was_used = record.was_changed = true;
  changed_.insert(place.shelf);
  return &record;
}

std::shared_ptr<SharedObject> Archive::claim(const UnitRecord& unit) {
  return store_ ? libraries_.claim(*store_, unit.library, unit.position) : nullptr;
}

std::string Archive::keep_library(std::string_view image) {
  constexpr size_t kKeyLength = 32;
  CodeStore* store = store_for_writing();
  if (store == nullptr) return "";
  std::string key = digest({image}).substr(0, kKeyLength);
  if (store->write(CodeStore::Kind::Library, key, image)) return key;
  has_failed_to_write_ = true;
  return "";
}

// Two processes that save at once may lose each other's news, which costs only the time to compile it again.
void Archive::save() {
  if (changed_.empty() || store_for_writing() == nullptr) return;
  for (auto& [name, shelf] : shelves_) {
    if (changed_.erase(&shelf) == 0) continue;
    shelf.catch_up_with(read_shelf(name));
    shelf.begin_edition();
    if (!store_->write(CodeStore::Kind::Shelf, dialect_ + name, shelf.to_bytes())) has_failed_to_write_ = true;
  }
}

void Archive::catch_up() {
  for (auto& [name, shelf] : shelves_) shelf.catch_up_with(read_shelf(name));
}

void Archive::disown_changes() { changed_.clear(); }

}  // namespace rvm::jit
