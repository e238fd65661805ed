// The way in: parses a text, compiles its tree, and gathers the diagnostics of both.
#include "gen/stack/compile.h"

#include "gen/stack/compiler.h"

namespace rvm::stack {
namespace {

syntax::ParseOptions parse_options(const CompileOptions& options) {
  syntax::ParseOptions parsing;
  parsing.file = options.path;
  parsing.first_line = options.first_line;
  parsing.encoding = options.encoding;
  parsing.is_eval = options.eval;
  parsing.name_groups = options.name_groups;
  parsing.outline = options.outline;
  parsing.inside_method = options.enclosing_method != nullptr;
  for (const std::vector<std::string>& scope : options.enclosing_locals) {
    parsing.outer_locals.insert(parsing.outer_locals.end(), scope.begin(), scope.end());
  }
  if (options.loop_over_lines || options.print_lines) {
    parsing.line_loop = {.print = options.print_lines, .chomp = options.chomp_lines, .split = options.split_lines};
  }
  return parsing;
}

// Nested code is packed later, but this stays as it is for as long as its script.
std::unique_ptr<Code> without_spare_room(std::unique_ptr<Code> code) {
  code->instructions.shrink_to_fit();
  code->names.shrink_to_fit();
  code->literals.shrink_to_fit();
  code->calls.shrink_to_fit();
  code->children.shrink_to_fit();
  return code;
}

std::unique_ptr<Code> compile_tree(syntax::Tree& tree, const CompileOptions& options) {
  if (!tree.frozen_string_literal) tree.frozen_string_literal = options.frozen_string_literals;
  Unit unit{options, tree};
  if (options.coverage && options.coverage->counts_branches)
    unit.branch_counters = plan_branches(tree, *options.coverage);
  try {
    Compiler compiler(unit, nullptr, options.eval ? CodeKind::Eval : CodeKind::File, *tree.program);
    return without_spare_room(compiler.compile_code(tree.program->locals, nullptr, tree.program->body));
  } catch (const syntax::Diagnostics::Abandoned&) {
    return nullptr;
  }
}

}  // namespace

Compilation compile(std::string_view source, const CompileOptions& options) {
  const std::unique_ptr<syntax::Tree> tree = syntax::parse(source, parse_options(options));
  Compilation result;
  if (tree->program) result.code = compile_tree(*tree, options);
  result.error = tree->diagnostics.render_errors();
  for (const syntax::Warning& warning : tree->diagnostics.warnings()) {
    result.warnings.push_back({warning.line, warning.message, warning.verbose_only});
  }
  result.encoding = tree->encoding;
  result.data_offset = tree->data_offset;
  return result;
}

}  // namespace rvm::stack
