require "digest"
require "digest/bubblebabble"

test "each algorithm gives its known digest" do
  assert_equal '"900150983cd24fb0d6963f7d28e17f72"', Digest::MD5.hexdigest("abc").inspect
  assert_equal '"a9993e364706816aba3e25717850c26c9cd0d89d"', Digest::SHA1.hexdigest("abc").inspect
  assert_equal '"8eb208f7e05d987a9b044a8e98c6b087f15a0bfc"', Digest::RMD160.hexdigest("abc").inspect
  assert_equal "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad", Digest::SHA256.hexdigest("abc")
  assert_equal "ywB1P0WjXou1oD1pmsZQBycsMqsO3tFjGotgWkP/W+2AhgcroefMI1i67KE0yCWn", Digest::SHA384.base64digest("abc")
  assert_equal '"67ba5535a46e3f86dbfbed8cbbaf0125"', Digest::SHA512.hexdigest("a" * 1000)[0, 32].inspect
  assert_equal "xogab-cegen-muzot-dofar-buhin-kozil-typev-cozal-dyxox", Digest::MD5.bubblebabble("abc")
end

test "a digest is fed in pieces, copied and reset" do
  digest = Digest::SHA2.new(256) << "a"
  copy = digest.dup.update("bc")
  assert(copy == Digest::SHA256.hexdigest("abc"))
  refute(digest == copy)
  assert_equal "ba7816bf", copy.hexdigest![0, 8]
  assert(copy == Digest::SHA256.new)
  assert_equal [32, 64], [digest.digest_length, digest.block_length]
  assert_raises(ArgumentError, "unsupported bit length: 100") { Digest::SHA2.new(100) }
  assert_raises(TypeError, "no implicit conversion of Integer into String") { digest << 1 }
end
