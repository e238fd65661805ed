// The entries of the packed executable that this process was started from. An ordinary rvm has none.
//
// Files and folders are named by their paths, which start with kRoot. Other entries have the names below.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace rvm::packed {

struct Entry;

constexpr std::string_view kRoot = "/rvm-packed";
constexpr std::string_view kCommandEntry = "command";     // rvm's arguments, each followed by a NUL.
constexpr std::string_view kManifestEntry = "manifest";   // For core/loading/packed.rb.
constexpr std::string_view kLibraryPrefix = "library:";   // Before the name by which a shared library is needed.
constexpr std::string_view kStoreEntryPrefix = "store:";  // Before the name of an entry of the JIT's store.

// Takes over from the launcher, if there was one. It comes before anything reads the environment.
void open_archive();
bool is_running();
// Ends the process if the executable is damaged. It comes before anything of the program runs.
void finish_check();
// A file in memory is loaded by its path in /proc, which needs help where that is not mounted.
void prepare_for_dlopen(std::string_view path);

const Entry* find_entry(std::string_view name);
std::span<const Entry> entries_starting_with(std::string_view prefix);
bool has_machine_code();

std::string_view name_of(const Entry& entry);
size_t number_of(const Entry& entry);
int64_t time_of_entries();

std::string contents_of(const Entry& entry);
std::optional<std::string> read_entry(std::string_view name);
// A file in memory that cannot be changed, or -1 with errno set.
int descriptor_for(const Entry& entry);
void* open_library(int descriptor);  // As dlopen does, for good.

}  // namespace rvm::packed
