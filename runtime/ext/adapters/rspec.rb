# RSpec assumes that the engine "ruby" has Ripper, and would end with a LoadError when it reports a failure.

RSpec::Support::RubyFeatures.singleton_class.prepend(Module.new do
  def ripper_supported? = false
end)
