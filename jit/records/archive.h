// This process's view of the store: the shelves that it has opened, with its own changes.
//
// Only the Ruby thread uses it. Nothing throws, and a store that cannot be used is one that holds nothing.
#pragma once

#include "jit/records/libraries.h"
#include "jit/records/shelf.h"

namespace rvm::jit {

class Archive {
 public:
  // Where a Code's record is, or would be.
  struct Place {
    const std::string* name = nullptr;
    Shelf* shelf = nullptr;
    uint64_t key = 0;
  };

  // Touches no file yet. The core library's code has records of its own for each name of a program.
  Archive(const JitOptions& options, const LaunchEnvironment& environment, std::string program_name);

  bool is_in_use() const { return !folder_.empty(); }
  bool may_hold_records();
  const std::string& folder() const { return folder_; }

  Place place_of(const Code& code);
  // What these give lasts until the next call of any but the first, which may leave out profiles and used units.
  static CodeRecord* find(Place place);
  CodeRecord* find_whole(Place place);
  CodeRecord* change(Place place);  // Null if the shelf is full.
  static void drop_units(Place place, TargetRecord& target);

  std::shared_ptr<SharedObject> claim(const UnitRecord& unit);
  std::string keep_library(std::string_view image);  // Its key, or nothing if it could not be written.

  bool has_failed_to_write() const { return has_failed_to_write_; }
  void save();
  void catch_up();        // With what other processes have saved.
  void disown_changes();  // After a fork, they are the parent's to save.

  // Null if it cannot be used.
  CodeStore* store_for_writing();

 private:
  void open(CodeStore::Creation creation);
  Shelf read_shelf(const std::string& name);

  const JitOptions& options_;
  std::string folder_;
  std::string program_name_;
  std::string dialect_;
  std::optional<CodeStore::Creation> opened_with_;
  std::unique_ptr<CodeStore> store_;
  std::unordered_map<std::string, Shelf> shelves_;  // By name.
  std::set<const Shelf*> changed_;
  bool has_failed_to_write_ = false;
  Libraries libraries_;
};

}  // namespace rvm::jit
