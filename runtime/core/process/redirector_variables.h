// The environment variables through which rvm and redirector.c speak to each other. This header is also C.
#pragma once

// The rvm that runs in place of each CRuby. Empty switches that off.
#define RVM_EXEC_VARIABLE "RVM_EXEC"

// The CRuby that was to run, whose library and gems rvm then uses.
#define RVM_REPLACED_VARIABLE "RVM_REPLACED_RUBY"
