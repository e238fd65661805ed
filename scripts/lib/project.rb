# Where the project's scripts find things.

require "fileutils"

module Project
  ROOT = File.expand_path("../..", __dir__)
  BUILD = File.join(ROOT, "build")
  RVM = File.join(BUILD, "rvm")

  # The CRuby 4.0 to compare with, if the user has named one.
  CRUBY = ENV.fetch("RVM_CRUBY", nil)

  # Keeps the user's own settings from changing what a Ruby under test does.
  NEUTRAL_ENV = { "LANG" => "C.UTF-8", "LC_ALL" => nil, "TZ" => "UTC", "RUBYOPT" => nil, "RVMOPT" => nil }.freeze

  # A folder for results that are slow to compute. It is outside the checkout, so clean clones share it.
  def self.cache(*names)
    home = ENV.fetch("XDG_CACHE_HOME") { File.expand_path("~/.cache") }
    File.join(home, "rvm-development", *names).tap { |folder| FileUtils.mkdir_p(folder) }
  end

  # Brings the targets up to date, or ends the script.
  def self.build(*arguments)
    system(File.join(ROOT, "scripts/build"), *arguments) or abort "The build failed."
  end

  # A bare name is left for the PATH search; a path must survive a change of folder.
  def self.executable(name) = name.include?("/") ? File.expand_path(name) : name
end
