# What is written in Ruby inside rvm must not show its own matches in the caller's `$~`.
require "date"
require "delegate"
require "ripper"

{
  "Date.parse" => -> { Date.parse("3rd Feb 2001") && $~ },
  "Date.rfc2822" => -> { Date.rfc2822("Sat, 3 Feb 2001 00:00:00 +0000") && $~ },
  "Ripper" => -> { Ripper.sexp("# coding: utf-8\na -1") && $~ },
  "a delegator" => -> { (SimpleDelegator.new("text") =~ /x/) && $~ },
  "Method#inspect" => -> { Class.new { def pass(...) = nil }.instance_method(:pass).inspect && $~ },
  "a failed require" => lambda do
    require "absent/4.0/absent"
  rescue LoadError
    $~
  end
}.each do |name, action|
  test "#{name} leaves the last match alone" do
    $~ = nil
    assert_nil action.call
    "kept".match(/k\w+/)
    assert_equal "kept", action.call[0]
  end
end
