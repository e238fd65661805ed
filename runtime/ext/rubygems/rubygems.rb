# Starts the installed Ruby's own RubyGems, and points it at that Ruby's gems.

homes = RVM::Installation.gem_homes
RVM::Features.require_hidden("rubygems")
Gem.use_paths(homes[0], homes)
