# RSpec assumes that an engine it does not know has Ripper, and would end with a LoadError when it reports a failure.

RSpec::Support::RubyFeatures.singleton_class.prepend(Module.new do
  def ripper_supported? = false
end)
