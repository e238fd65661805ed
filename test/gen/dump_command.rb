# The syntax tree and the stack code, as --dump prints them.

def dump(stage, code) = rvm("--dump=#{stage}", "-e", code).stdout
