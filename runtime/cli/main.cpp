// Wires the command line, the runtime and the JIT together.
#include "runtime/cli/options.h"

int main(int argc, char** argv) { return rvm::parse_options(argc, argv).error ? 1 : 0; }
