// The function that generated code makes its cold calls through.
#include "headers/processor.h"

asm(".pushsection .text\n"
    ".balign 16\n"
    ".globl rvm_call_preserving_registers\n"
    ".type rvm_call_preserving_registers, @function\n"
    "rvm_call_preserving_registers:\n" RVM_COLD_CALL_BODY
    ".size rvm_call_preserving_registers, . - rvm_call_preserving_registers\n"
    ".popsection\n");
