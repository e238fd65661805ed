# RbConfig is the installed Ruby's own, so that gems are found, built and installed as they are for that Ruby.
# Only `RbConfig.ruby` differs: it is rvm.

module RbConfig
  if (file = RVM::Installation.configuration_file)
    RUBY_VERSION = RVM::Installation.version # The file refuses to run on another Ruby.
    RVM::Features.require(file)
    remove_const(:RUBY_VERSION)
    RVM::Children.installed_ruby = ruby
    singleton_class.remove_method(:ruby)
  else
    Primitive.load_embedded("ext/rbconfig/alone.rb")
  end

  def self.ruby = Primitive.own_executable
end
