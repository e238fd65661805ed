# RbConfig where no Ruby is installed: where rvm is, and the platform that it was built for.

module RbConfig
  executable = Primitive.own_executable
  cpu, os = RUBY_PLATFORM.split("-")
  major, minor, teeny = RUBY_VERSION.split(".")
  TOPDIR = File.dirname(executable, 2)
  library = File.join(TOPDIR, "lib", "rvm")
  version = "#{major}.#{minor}.0"

  CONFIG = {
    "MAJOR" => major, "MINOR" => minor, "TEENY" => teeny, "PATCHLEVEL" => RUBY_PATCHLEVEL.to_s,
    "RUBY_PROGRAM_VERSION" => RUBY_VERSION, "RUBY_API_VERSION" => "#{major}.#{minor}", "ruby_version" => version,
    "RUBY_BASE_NAME" => "rvm", "RUBY_SO_NAME" => "rvm",
    "ruby_install_name" => File.basename(executable), "RUBY_INSTALL_NAME" => File.basename(executable),
    "prefix" => TOPDIR, "exec_prefix" => TOPDIR, "bindir" => File.dirname(executable), "libdir" => "#{TOPDIR}/lib",
    "datadir" => "#{TOPDIR}/share", "mandir" => "#{TOPDIR}/share/man", "sysconfdir" => "/etc",
    "rubylibprefix" => library, "rubylibdir" => RVM::Installation.standard_library || "#{library}/#{version}",
    "rubyarchdir" => "#{library}/#{version}/#{RUBY_PLATFORM}", "archdir" => "#{library}/#{version}/#{RUBY_PLATFORM}",
    "arch" => RUBY_PLATFORM, "sitearch" => RUBY_PLATFORM,
    "EXEEXT" => "", "DLEXT" => "so", "SOEXT" => "so", "LIBEXT" => "a", "OBJEXT" => "o", "EXECUTABLE_EXTS" => "",
    "ENABLE_SHARED" => "no", "CROSS_COMPILING" => "no", "PATH_SEPARATOR" => ":", "SHELL" => "/bin/sh",
    "EXTSTATIC" => "static", "libdirname" => "libdir", "LIBRUBY" => "librvm.a", "LIBRUBY_SO" => "librvm.so",
    "CC" => "cc", "AR" => "ar", "STRIP" => "strip -S -x", "configure_args" => ""
  }
  %w[site vendor].each do |kind|
    directory = CONFIG["#{kind}dir"] = "#{library}/#{kind}_ruby"
    CONFIG["#{kind}libdir"] = "#{directory}/#{version}"
    CONFIG["#{kind}archdir"] = "#{directory}/#{version}/#{RUBY_PLATFORM}"
  end
  %w[build host target].each do |role|
    CONFIG.update(role => "#{cpu}-pc-#{os}-gnu", "#{role}_cpu" => cpu, "#{role}_vendor" => "pc",
                  "#{role}_os" => "#{os}-gnu")
  end
  CONFIG.transform_values!(&:dup)
  MAKEFILE_CONFIG = CONFIG.transform_values(&:dup)

  def self.expand(text, config = CONFIG)
    text.gsub!(/\$[({]\w+[)}]/) do |reference|
      name = reference[2...-1]
      config.key?(name) ? expand(config[name].dup, config) : reference
    end
    text
  end
end

CROSS_COMPILING = nil
