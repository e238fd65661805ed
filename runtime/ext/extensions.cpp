// Registers the features that extensions.def lists.
#include "runtime/ext/extensions.h"

#include "runtime/core/loading/features.h"

namespace rvm {

#define EXTENSION(feature, define) void define();
#include "runtime/ext/extensions.def"
#undef EXTENSION

void register_extensions() {
#define EXTENSION(feature, define) define_feature(feature, define);
#include "runtime/ext/extensions.def"
#undef EXTENSION
}

}  // namespace rvm
