# Programs that the differential fuzzer found, shrunk.

require_relative "../support/jit"

test "a product that has lost its overflow check is still zero if a factor is" do
  assert_compiled_run "0", "def hot(n) = (n % 5 + 1) * 0\n#{"hot(1)\n" * 7}p hot(3)"
end
