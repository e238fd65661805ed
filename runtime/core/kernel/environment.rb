# The constants by which a program tells which Ruby it runs on.

module RVM
  VERSION = Primitive.engine_version.freeze
end

# Gems and Gemfiles take their tested paths only on the engine "ruby", whose version is the language's.
module Ruby
  VERSION = "4.0.6".freeze
  PATCHLEVEL = 0
  ENGINE = "ruby".freeze
  ENGINE_VERSION = VERSION
  PLATFORM = Primitive.platform.freeze
  RELEASE_DATE = "2026-12-25".freeze
  REVISION = RVM::VERSION
  COPYRIGHT = "rvm - Copyright (C) 2026 the rvm authors".freeze
  DESCRIPTION = "rvm #{RVM::VERSION} (Ruby #{VERSION}) [#{PLATFORM}]".freeze
end

RUBY_VERSION = Ruby::VERSION
RUBY_PATCHLEVEL = Ruby::PATCHLEVEL
RUBY_ENGINE = Ruby::ENGINE
RUBY_ENGINE_VERSION = Ruby::ENGINE_VERSION
RUBY_PLATFORM = Ruby::PLATFORM
RUBY_RELEASE_DATE = Ruby::RELEASE_DATE
RUBY_REVISION = Ruby::REVISION
RUBY_COPYRIGHT = Ruby::COPYRIGHT
RUBY_DESCRIPTION = Ruby::DESCRIPTION
