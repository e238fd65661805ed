# The Bubble Babble encoding, which spells bytes as pronounceable words with a running checksum.
require "digest"

module Digest
  def bubblebabble(bytes)
    vowels = "aeiouy"
    consonants = "bcdfghklmnprstvzx"
    bytes = Primitive.to_str(bytes).bytes
    text = String.new("x")
    checksum = 1
    bytes.each_slice(2) do |first, second|
      text << vowels[(first[6, 2] + checksum) % 6] << consonants[first[2, 4]]
      text << vowels[(first[0, 2] + checksum / 6) % 6]
      next unless second

      text << consonants[second >> 4] << "-" << consonants[second & 15]
      checksum = (checksum * 5 + first * 7 + second) % 36
    end
    text << vowels[checksum % 6] << "x" << vowels[checksum / 6] if bytes.size.even?
    text << "x"
  end
  module_function :bubblebabble

  module Instance
    def bubblebabble = Digest.bubblebabble(digest)
  end

  class Class
    def self.bubblebabble(...) = Digest.bubblebabble(digest(...))
  end
end
