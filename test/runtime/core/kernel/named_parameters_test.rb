# Core methods show their required arguments, which verifying test doubles rely on.

test "a core method with both required and optional parameters shows which are required" do
  assert_equal [-2] * 4, [Dir.method(:glob), Time.method(:at), method(:Integer), [].method(:pack)].map(&:arity)
  assert_equal [%i[req fmt], %i[key offset]], String.instance_method(:unpack1).parameters
  assert_equal [-1, 0], [[].method(:push).arity, Pathname.instance_method(:exist?).arity]
end
