// The runtime's side of interposer.c.
#include "runtime/packed/archive.h"
#include "runtime/packed/folder.h"
#include "runtime/packed/interposer.h"

using namespace rvm;

bool rvm_is_packed(const char* path) { return path != nullptr && packed::locate(path).is_packed(); }
void rvm_prepare_for_dlopen(const char* name) { packed::prepare_for_dlopen(name); }
int rvm_open_packed(const char* path, int flags) { return packed::open(path, flags); }
int rvm_stat_packed(const char* path, void* status) { return packed::stat(path, static_cast<struct stat*>(status)); }
int rvm_access_packed(const char* path, int mode) { return packed::access(path, mode); }
