# Digests.

require "digest"

operations "Digest::", ->(size) { words(size) }, {
  "MD5.hexdigest" => ->(list) { list.map { Digest::MD5.hexdigest(_1) } },
  "SHA1.base64digest" => ->(list) { list.map { Digest::SHA1.base64digest(_1) } },
  "SHA256.digest" => ->(list) { list.map { Digest::SHA256.digest(_1) } },
  "SHA256#update" => ->(list) { list.each_with_object(Digest::SHA256.new) { |word, sum| sum << word }.hexdigest }
}

operations "Digest::", ->(size) { prose(size) * 10 }, {
  "MD5 of a long text" => ->(text) { Digest::MD5.hexdigest(text) },
  "SHA1 of a long text" => ->(text) { Digest::SHA1.hexdigest(text) },
  "SHA256 of a long text" => ->(text) { Digest::SHA256.hexdigest(text) },
  "SHA512 of a long text" => ->(text) { Digest::SHA512.hexdigest(text) }
}
