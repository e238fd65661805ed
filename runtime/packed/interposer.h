// What the runtime exports for interposer.c. The last three are only for a path that is packed.
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

bool rvm_is_packed(const char* path);
bool rvm_load_if_packed(const char* name);
void rvm_prepare_for_dlopen(const char* name);
int rvm_open_packed(const char* path, int flags);
int rvm_stat_packed(const char* path, void* status);
int rvm_access_packed(const char* path, int mode);

#ifdef __cplusplus
}
#endif
