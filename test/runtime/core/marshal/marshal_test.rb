Parcel = Struct.new(:weight)

test "values are written in CRuby's format" do
  assert_equal('"04085b0b305469ff7f6608312e353a06613b00"',
               Marshal.dump([nil, true, -129, 1.5, :a, :a]).unpack1("H*").inspect)
  assert_equal "04086c2b0a00000000000000000100", Marshal.dump(2**64).unpack1("H*")
  assert_equal('"04087b06492207c3a9063a0645546f3a0a52616e6765083a096578636c463a0a626567696e69063a08656e646907"',
               Marshal.dump({ "é" => 1..2 }).unpack1("H*").inspect)
  assert_equal('"0408533a0b50617263656c063a0b776569676874553a0d526174696f6e616c5b0769066906"',
               Marshal.dump(Parcel.new(1r)).unpack1("H*").inspect)
end

test "values survive the round trip" do
  copy = ->(value) { Marshal.load(Marshal.dump(value)) }
  text = +"shared"
  cycle = [text, text]
  cycle << cycle
  assert(copy[cycle].then { |list| list[0].equal?(list[1]) && list[2].equal?(list) })
  assert_equal 7, copy[Hash.new(7)][:missing]
  assert_equal Set[1], copy[Set[1]]
  assert_equal 1, copy[/a/i].options
  assert_equal "1970-01-01 02:00:01.000000005 +0200", copy[Time.at(1, 5, :nsec, in: "+02:00")].inspect
  assert_equal "#<KeyError: lost>", copy[KeyError.new("lost")].inspect
  assert_equal "[Comparable, (0+1i)]", copy[[Comparable, 1i]].inspect
  assert(Marshal.load(Marshal.dump([text]), freeze: true)[0].frozen?)
end

test "what cannot be written or read is refused" do
  assert_raises(TypeError, "no _dump_data is defined for class Proc") { Marshal.dump(proc { 1 }) }
  assert_raises(TypeError, "can't dump hash with default proc") { Marshal.dump(Hash.new { 1 }) }
  assert_raises(ArgumentError, "exceed depth limit") { Marshal.dump([[[1]]], 2) }
  assert_raises(ArgumentError, "marshal data too short") { Marshal.load("\x04\b[\x04\xff\xff\xff\x00") }
  assert_raises(ArgumentError, "undefined class/module Nope") { Marshal.load("\x04\bo:\tNope\x00") }
  assert_raises(ArgumentError, "dump format error (unlinked)") { Marshal.load("\x04\b@\x06") }
end

class MarshalledFolder < Dir
  def _dump_data = path
  def _load_data(path) = initialize(path)
end

test "an object with hidden state is saved by _dump_data, or refused" do
  bytes = Marshal.dump(MarshalledFolder.new("/".b))
  assert_equal "\x04\bd:\x15MarshalledFolder\"\x06/".b, bytes
  assert_equal "/", Marshal.load(bytes).path
  assert_raises(TypeError, "no _dump_data is defined for class Dir") { Marshal.dump(Dir.new("/")) }
end

module PrependedInDump; end

test "a module prepended to a singleton class comes back in its place" do
  object = Object.new
  object.singleton_class.prepend(PrependedInDump)
  assert_same PrependedInDump, Marshal.load(Marshal.dump(object)).singleton_class.ancestors.first
end

class DumpsItself
  def marshal_dump = dup
end

test "a dump that would never end is refused" do
  assert_raises(RuntimeError, "DumpsItself#marshal_dump returned same class instance") { Marshal.dump(DumpsItself.new) }
  time = Time.utc(2000)
  time.instance_variable_set(:@self, time)
  assert_raises(RuntimeError, /recursive/) { Marshal.dump(time) }
end
