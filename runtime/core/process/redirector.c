// The library that turns a starting CRuby into rvm. redirection.h says how it gets into a process.
//
// The dynamic loader runs it in every program below `rvm --exec`, before that program's own libraries. It uses no C
// library and changes nothing in a program that is not Ruby, from which it is unloaded at once.
#include <fcntl.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/syscall.h>

#include "headers/processor.h"
#include "runtime/core/process/redirector_variables.h"

enum { kLongestPath = 4096, kStandardError = 2, kCannotRun = 127 };

static long system_call(long number, long first, long second, long third) {
  return rvm_system_call(number, first, second, third, 0, 0, 0);
}

static bool read_link(const char* path, char* target) {
  return rvm_system_call(SYS_readlinkat, AT_FDCWD, (long)path, (long)target, kLongestPath, 0, 0) >= 0;
}

// What follows the prefix, or NULL if the text does not start with it.
static const char* after(const char* text, const char* prefix) {
  for (; *prefix != '\0'; ++text, ++prefix) {
    if (*text != *prefix) return NULL;
  }
  return text;
}

static void complain(const char* text) {
  long length = 0;
  while (text[length] != '\0') ++length;
  system_call(SYS_write, kStandardError, (long)text, length);
}

// Such as ruby and ruby3.1, but not rubyfmt.
static bool is_ruby(const char* path) {
  const char* name = path;
  for (; *path != '\0'; ++path) {
    if (*path == '/') name = path + 1;
  }
  const char* rest = after(name, "ruby");
  if (rest == NULL) return false;
  while ((*rest >= '0' && *rest <= '9') || *rest == '.' || *rest == '-') ++rest;
  return *rest == '\0';
}

__attribute__((constructor)) static void redirect(int argument_count, char** arguments, char** environment) {
  (void)argument_count;
  const char* rvm = NULL;
  size_t count = 0;
  for (; environment[count] != NULL; ++count) {
    if (rvm == NULL) rvm = after(environment[count], RVM_EXEC_VARIABLE "=");
  }
  if (rvm == NULL || *rvm == '\0') return;

  static char replaced[kLongestPath + sizeof RVM_REPLACED_VARIABLE + 1] = RVM_REPLACED_VARIABLE "=";
  char* program = replaced + sizeof RVM_REPLACED_VARIABLE;
  if (!read_link("/proc/self/exe", program) || !is_ruby(program)) return;
  const char* difference = after(program, rvm);
  if (difference != NULL && *difference == '\0') return;  // rvm itself may have been given Ruby's name.

  char* changed[count + 2];
  size_t kept = 0;
  for (size_t index = 0; index < count; ++index) {
    if (after(environment[index], RVM_REPLACED_VARIABLE "=") == NULL) changed[kept++] = environment[index];
  }
  changed[kept] = replaced;
  changed[kept + 1] = NULL;
  system_call(SYS_execve, (long)rvm, (long)arguments, (long)changed);

  // Going on as CRuby would hide that something is wrong.
  complain("rvm: cannot run ");
  complain(rvm);
  complain(", which " RVM_EXEC_VARIABLE " names\n");
  system_call(SYS_exit_group, kCannotRun, 0, 0);
}

// Zero tells the loader that there is nothing to audit.
unsigned la_version(unsigned version) {
  (void)version;
  return 0;
}
