#include "runtime/cli/exec.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

#include "runtime/cli/option_values.h"
#include "runtime/core/process/redirection.h"

namespace rvm {
namespace {

constexpr int kNotRunnable = 126;
constexpr int kNotFound = 127;

std::string absolute(std::string_view path) {
  std::error_code error;
  const std::filesystem::path result = std::filesystem::absolute(path, error);
  return error || path.starts_with('~') ? std::string(path) : result.string();
}

std::string escaped(std::string_view word) {
  std::string text;
  for (const char character : word) {
    if (character == '\\' || cli::kBlanks.find(character) != std::string_view::npos) text += '\\';
    text += character;
  }
  return text;
}

// So that `gem` and `bundle` are found where that Ruby is not on PATH at all.
void append_ruby_home_to_path() {
  const char* home = getenv("RVM_RUBY_HOME");
  const char* path = getenv("PATH");
  if (home == nullptr || *home == '\0' || path == nullptr) return;
  const std::string folder = absolute(home) + "/bin";
  setenv("RVM_RUBY_HOME", absolute(home).c_str(), 1);
  if (!fmt::format(":{}:", path).ends_with(fmt::format(":{}:", folder)))
    setenv("PATH", fmt::format("{}:{}", path, folder).c_str(), 1);
}

}  // namespace

std::string spell_for_children(const std::vector<Setting>& settings) {
  std::vector<std::string> words;
  for (const Setting& setting : settings) {
    if (setting.start == "-I") {
      for (const std::string_view path : cli::split(setting.value, ":"))
        words.push_back(escaped("-I" + absolute(path)));
    } else {
      words.push_back(escaped(setting.start + (setting.is_path ? absolute(setting.value) : setting.value)));
    }
  }
  return fmt::format("{}", fmt::join(words, " "));
}

void prepare_profile(Options& options) {
  if (!options.profile || options.profile->empty() || options.joins_profile) return;
  std::erase_if(options.settings, [](const Setting& setting) { return setting.start == "--profile="; });
  const std::string path = absolute(*options.profile);
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (file < 0) {
    options.error = fmt::format("cannot write the profile {}: {}", *options.profile, std::strerror(errno));
    return;
  }
  close(file);
  options.profile = path;
  options.joins_profile = true;
  options.settings.push_back({.start = "--join-profile=", .value = path, .is_about_speed = true});
}

int exec_command(const Options& options) {
  for (const std::string& directory : options.directories) {
    if (chdir(directory.c_str()) == 0) continue;
    fmt::print(stderr, "rvm: Can't chdir to {} (fatal)\n", directory);
    return 1;
  }
  options_for_children = spell_for_children(options.settings);
  for (const auto& [name, value] : redirection_variables()) setenv(name.c_str(), value.c_str(), 1);
  append_ruby_home_to_path();

  std::vector<std::string> words = options.arguments;
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  execvp(pointers[0], pointers.data());
  if (errno == ENOENT && words[0] == "ruby") execv(own_executable().c_str(), pointers.data());
  const int error = errno;
  fmt::print(stderr, "rvm: cannot run {}: {}\n", words[0], std::strerror(error));
  return error == ENOENT ? kNotFound : kNotRunnable;
}

}  // namespace rvm
