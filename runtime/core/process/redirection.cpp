#include "runtime/core/process/redirection.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/core/library.h"
#include "runtime/core/loading/scripts.h"
#include "runtime/core/process/process_area.h"
#include "runtime/core/process/redirector_variables.h"
#include "runtime/object/hash.h"

extern const char kRedirectorStart[] asm("_binary_runtime_core_process_redirector_so_start");
extern const char kRedirectorEnd[] asm("_binary_runtime_core_process_redirector_so_end");

namespace rvm {
namespace {

constexpr int kPastShellDescriptors = 200;

std::string variable(const char* name) {
  const char* value = getenv(name);
  return value != nullptr ? value : "";
}

std::string joined(const std::string& first, char separator, const std::string& second) {
  return first.empty() || second.empty() ? first + second : first + separator + second;
}

// For an rvm that was copied without its library. The file lasts as long as this process, or what replaces it.
std::string redirector_in_memory() {
  const int file = memfd_create("rvm-redirector", MFD_CLOEXEC);
  const ssize_t size = kRedirectorEnd - kRedirectorStart;
  if (file < 0 || write(file, kRedirectorStart, size) != size) return "";
  const int inherited = fcntl(file, F_DUPFD, kPastShellDescriptors);
  const int kept = inherited >= 0 ? inherited : dup(file);
  close(file);
  return fmt::format("/proc/{}/fd/{}", getpid(), kept);
}

std::string find_redirector() {
  const std::string executable = own_executable();
  const std::string folder = executable.substr(0, executable.rfind('/'));
  for (const char* place : {"../lib/rvm/redirector.so", "runtime/core/process/redirector.so"}) {
    const std::string path = real_path(fmt::format("{}/{}", folder, place));
    if (path.find(':') == std::string::npos && access(path.c_str(), R_OK) == 0) return path;
  }
  return redirector_in_memory();
}

Hash& variables_as_hash() {
  Hash& variables = Hash::make();
  for (const auto& [name, value] : redirection_variables()) variables.insert(String::make(name), String::make(value));
  return variables;
}

}  // namespace

std::string options_for_children;

// Remembered, since an upgrade may replace the file.
std::string own_executable() {
  static const std::string path = real_path("/proc/self/exe");
  return path;
}

std::vector<std::pair<std::string, std::string>> redirection_variables() {
  static const std::string redirector = find_redirector();
  const std::string auditors = variable("LD_AUDIT");
  const bool is_listed = auditors.find(redirector) != std::string::npos;
  std::vector<std::pair<std::string, std::string>> variables = {
      {"LD_AUDIT", is_listed ? auditors : joined(auditors, ':', redirector)},
      {RVM_EXEC_VARIABLE, own_executable()},
  };
  const std::string options = joined(variable("RVMOPT"), ' ', options_for_children);
  if (!options.empty()) variables.emplace_back("RVMOPT", options);
  return variables;
}

void define_redirection() {
  define_primitive("redirection_variables", variables_as_hash);
  define_primitive("own_executable", own_executable);
}

}  // namespace rvm
