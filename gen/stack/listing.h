// The pieces of a listing that stack code and RTL share.
#pragma once

#include "gen/stack/code.h"

namespace rvm::stack {

std::string snake_case(std::string_view name);
std::string show_literal(const Code& code, uint32_t index);
std::string show_call(const Code& code, const Call& call);
std::string show_case_table(const Code& code, const CaseTable& table);

// Whole lines. `path` numbers the code among its parents' children.
std::string show_heading(const Code& code, const std::string& path);
std::string show_row(size_t index, const std::string& text, bool starts_line, int line);
std::string show_handler(const Code& code, const Handler& handler);

}  // namespace rvm::stack
