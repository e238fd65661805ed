# Starts the installed Ruby's own RubyGems, and points it at that Ruby's gems.

RVM::Installation.make_available("rubygems")
directory = RVM::Installation.libraries.find { |candidate| File.file?("#{candidate}/rubygems.rb") }
RVM::Features.missing("rubygems", RVM::Installation.advice_for("rubygems")) unless directory

homes = RVM::Installation.gem_homes
require "#{directory}/rubygems.rb"
Gem.use_paths(homes[0], homes)
