# The constants of File. Its methods are native.
class File
  SEPARATOR = Separator = "/".freeze
  ALT_SEPARATOR = nil
  PATH_SEPARATOR = ":".freeze
  Constants::NULL = "/dev/null".freeze
end
