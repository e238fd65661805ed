# The syntax tree, the stack code and RTL, as --dump prints them.

PROGRAM = "def next_to(number) = number + 1\nputs next_to(2) if $ready".freeze

def dump(stage, code = PROGRAM) = rvm("--dump=#{stage}", "-e", code).stdout

test "--dump=ast prints the tree" do
  assert_equal <<~TEXT, dump("ast")
    Program
      body: Sequence
        statements: Def "next_to" locals=number
          parameters: Parameters
            required: Parameter "number"
          body: Call "+" operator
            receiver: LocalVariable "number"
            arguments: Integer "1" base=10
        statements: If
          condition: GlobalVariable "$ready"
          then_branch: Call "puts" command
            arguments: Call "next_to" parentheses
              arguments: Integer "2" base=10
  TEXT
end

test "--dump=stack prints the stack code of every method" do
  assert_equal <<~TEXT, dump("stack")
    == file
       0 define_method #0                         ; line 1
       1 pop
       2 get_global $ready                        ; line 2
       3 jump_unless -> 10
       4 push_self
       5 push_self
       6 push_literal 2
       7 send next_to(1) function
       8 send puts(1) function
       9 jump -> 11
      10 push_nil
      11 leave
    == #0 method next_to (number)
       0 get_local number                         ; line 1
       1 push_literal 1
       2 send +(1)
       3 leave
  TEXT
end

test "--dump=rtl prints operations on registers, and fuses a comparison with its branch" do
  assert_match(/== #0 method next_to \(number\)\n +0 operate t0, number, 1, \+ +; line 1\n +1 leave t0\n/, dump("rtl"))
  assert_match(/operate t0, a, 2, < fused\b.*\n +\d+ branch_unless t0/, dump("rtl", "a = $b; p 1 if a < 2"))
end

test "a dump does not run the program" do
  %w[ast stack rtl].each { |stage| dump(stage, "File.write('ran', '')") }
  refute File.exist?("ran")
end
