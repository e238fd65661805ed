# Bootsnap keeps CRuby's bytecode, which rvm has no use for, and its index of the load path would lead past the
# libraries that are built in. Its caches are left as CRuby made them.

if defined?(Bootsnap::LoadPathCache) && defined?(Bootsnap::CompileCache)
  unused = Module.new do
    def supported? = false
    def setup(**) = nil
  end
  [Bootsnap::LoadPathCache, Bootsnap::CompileCache].each { |cache| cache.singleton_class.prepend(unused) }
end
