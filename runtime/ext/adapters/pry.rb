# Pry up to 0.14.1 undefines Code#=~ as it loads, counting on the Kernel#=~ of Ruby 3.1.

class Pry
  class Code
    def =~(other) = to_s =~ other
  end
end
