# Where a program enters RVM::Features.

module Kernel
  module_function

  def require(feature) = RVM::Features.require(File.path(feature))
  def load(file, wrap = false) = RVM::Features.load(File.path(file), wrap)

  def require_relative(feature)
    file = Primitive.calling_file
    Kernel.raise LoadError, "cannot infer basepath" unless file
    RVM::Features.require(File.absolute_path(File.path(feature), File.dirname(file)))
  end

  def pp(*objects)
    RVM::Features.require("pp")
    Kernel.pp(*objects)
  end

  def __dir__
    file = Primitive.calling_file
    File.dirname(file) if file
  end
end

def $LOAD_PATH.resolve_feature_path(feature)
  path = RVM::Features.resolve(File.path(feature))
  [path.end_with?(RVM::Features::BINARY) ? :so : :rb, path] if path
end
