# Compiles C extensions against the headers of the installed Ruby, on rvm and on CRuby alike.

require "digest"
require "fileutils"
require "rbconfig"
require_relative "../../scripts/lib/project"

module TestExtension
  HEADERS = RbConfig::CONFIG.values_at("rubyhdrdir", "rubyarchhdrdir").map { |folder| "-I#{folder}" }.freeze
  SANITIZER = File.read("/proc/self/maps").include?("libasan") ? %w[-fsanitize=address] : [].freeze

  # The path of NAME.so, which is kept for as long as the sources stay the same.
  def self.build(name, sources, *flags)
    command = ["gcc", "-O1", "-w", "-shared", "-fPIC", *SANITIZER, *HEADERS, *sources.grep(/\.c\z/), *flags]
    folder = Project.cache("extensions", Digest::SHA256.hexdigest([*command, *sources.map { File.read(_1) }].join))
    path = File.join(folder, "#{name}.so")
    return path if File.exist?(path)

    system(*command, "-o", "#{path}.#{Process.pid}", exception: true)
    File.rename("#{path}.#{Process.pid}", path)
    path
  end

  def self.probe = build("probe", Dir.glob(File.join(Project::ROOT, "test/runtime/capi/probe/*")), "-Wl,-z,now")
end
