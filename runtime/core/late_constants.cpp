// The constants of the core library whose files run when a program first names them.
#include "runtime/core/boot.h"
#include "runtime/object/module_details.h"

namespace rvm {
namespace {

struct LateConstant {
  const char* outer;
  const char* name;
  const char* file;
  Visibility visibility = Visibility::Public;
};

constexpr LateConstant kLateConstants[] = {
    {"Object", "ARGF", "core/io/argf.rb"},
    {"Object", "Dir", "core/file/dir.rb"},
    {"Object", "ENV", "core/process/env.rb"},
    {"Object", "GC", "core/gc/gc.rb"},
    {"Object", "Monitor", "ext/monitor/monitor.rb"},
    {"Object", "MonitorMixin", "ext/monitor/monitor.rb"},
    {"Object", "ObjectSpace", "core/gc/object_space.rb"},
    {"Object", "Pathname", "core/file/pathname.rb"},
    {"Object", "RbConfig", "ext/rbconfig/rbconfig.rb"},
    {"Object", "Set", "core/collection/set.rb"},
    {"Object", "TracePoint", "core/reflection/trace_point.rb"},

    {"Encoding", "ConverterNotFoundError", "core/encoding/conversion/errors.rb"},
    {"Encoding", "InvalidByteSequenceError", "core/encoding/conversion/errors.rb"},
    {"Encoding", "UndefinedConversionError", "core/encoding/conversion/errors.rb"},
    {"Enumerator", "ArithmeticSequence", "core/collection/arithmetic_sequence.rb"},
    {"Enumerator", "Calls", "core/collection/enumerator_parts.rb", Visibility::Private},
    {"Enumerator", "Chain", "core/collection/enumerator_chain.rb"},
    {"Enumerator", "Cursor", "core/collection/enumerator_parts.rb", Visibility::Private},
    {"Enumerator", "Generator", "core/collection/enumerator_parts.rb"},
    {"Enumerator", "Lazy", "core/collection/lazy.rb"},
    {"Enumerator", "Producer", "core/collection/enumerator_parts.rb"},
    {"Enumerator", "Product", "core/collection/enumerator_product.rb"},
    {"Enumerator", "Yielder", "core/collection/enumerator_parts.rb"},
    {"IO", "Buffer", "core/io/io_buffer.rb"},
    {"Process", "GID", "core/process/process_parts.rb"},
    {"Process", "Status", "core/process/process_status.rb"},
    {"Process", "Sys", "core/process/process_parts.rb"},
    {"Process", "Tms", "core/process/process_parts.rb"},
    {"Process", "UID", "core/process/process_parts.rb"},
    {"Process", "Waiter", "core/process/process_parts.rb"},
    {"Time", "Packed", "core/time/packed.rb", Visibility::Private},

    {"RVM", "BuiltinGems", "core/loading/builtin_gems.rb"},
    {"RVM", "Callables", "core/reflection/callables.rb"},
    {"RVM", "Census", "core/gc/object_space.rb"},
    {"RVM", "Children", "core/process/children.rb"},
    {"RVM", "ErrorReport", "core/kernel/error_report.rb"},
    {"RVM", "Features", "core/loading/features.rb"},
    {"RVM", "FiberScheduling", "core/concurrency/fiber_scheduler.rb"},
    {"RVM", "Gems", "core/loading/gems.rb"},
    {"RVM", "Identity", "core/loading/identity.rb"},
    {"RVM", "Installation", "core/loading/installation.rb"},
    {"RVM", "Launch", "core/process/launch.rb"},
    {"RVM", "MarshalBuiltins", "core/marshal/builtins.rb"},
    {"RVM", "NormalForms", "core/encoding/normal_forms.rb"},
    {"RVM", "StreamCoding", "core/io/stream_coding.rb"},
    {"RVM", "Switches", "cli/switches.rb"},
    {"RVM", "Tracing", "core/reflection/trace_point.rb"},
    {"RVM", "Transfers", "core/io/transfers.rb"},
};

}  // namespace

void autoload_embedded(Module& outer, std::string_view constant, std::string_view path) {
  outer.details->constants[intern(constant)].autoload = intern(path);
}

void define_late_constants() {
  for (const LateConstant& row : kLateConstants) {
    auto& outer = find_own_constant(*classes.Object, intern(row.outer)).as<Module>();
    autoload_embedded(outer, row.name, row.file);
    if (row.visibility == Visibility::Private) outer.details->constants[intern(row.name)].is_private = true;
  }
}

}  // namespace rvm
