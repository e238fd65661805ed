# What `require "rubygems"` does after --disable-gems. RubyGems itself starts when `Gem` is first used.

RVM::Preloaded.enable_gems
