// The other half of headers/x86_64.h: calls the function in %rax, and keeps every other register.
asm(R"(
  .pushsection .text
  .globl rvm_call_preserving_registers
  .type rvm_call_preserving_registers, @function
rvm_call_preserving_registers:
  push %rbp
  mov %rsp, %rbp
  .irp name, rdi, rsi, rdx, rcx, r8, r9, r10, r11
  push %\name
  .endr
  and $-16, %rsp
  sub $256, %rsp
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  movaps %xmm\number, 16 * \number(%rsp)
  .endr
  call *%rax
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  movaps 16 * \number(%rsp), %xmm\number
  .endr
  lea -64(%rbp), %rsp
  .irp name, r11, r10, r9, r8, rcx, rdx, rsi, rdi
  pop %\name
  .endr
  pop %rbp
  ret
  .size rvm_call_preserving_registers, . - rvm_call_preserving_registers
  .popsection
)");
