# Bundler resolves for the installed Ruby, and tells the built-in libraries which versions the lockfile has.

RVM::Identity.lend_to(Bundler)
RVM::Packed.answer_for_bundler if defined?(RVM::Packed)

# Unlike a Gemfile, a gemspec is evaluated outside Bundler's modules.
Bundler.singleton_class.prepend(Module.new do
  private def eval_gemspec(*arguments) = RVM::Identity.assume { super(*arguments) }
end)

Bundler::RubygemsIntegration.prepend(Module.new do
  def mark_loaded(spec)
    is_checkout = spec.respond_to?(:source) && spec.source.is_a?(Bundler::Source::Path)
    RVM::BuiltinGems.ask_for(spec.name, (spec.version unless is_checkout))
    super
  end
end)
