# Holds runtime/capi/abi.h against the real headers: Debian's, and those of each prefix in RVM_RUBY_PREFIXES.

require "open3"
require_relative "../../support/extension"

def header_flags_of(prefix) = Dir.glob("#{prefix}/include/ruby-*{,/*-linux*}").map { "-I#{_1}" }

others = ENV.fetch("RVM_RUBY_PREFIXES", "").split(":").to_h { |prefix| [prefix, header_flags_of(prefix)] }
{ "Debian" => TestExtension::HEADERS, **others }.each do |name, flags|
  test "the table agrees with the headers of #{name}" do
    Dir.mktmpdir do |folder|
      source = File.join(__dir__, "abi/agreement.cc")
      output, = Open3.capture2e("g++", "-std=c++20", "-w", "-I#{Project::ROOT}", *flags, source, "-o", "#{folder}/agreement")
      assert_equal "", output
      assert_equal "agreed\n", Open3.capture2e("#{folder}/agreement")[0]
    end
  end
end
