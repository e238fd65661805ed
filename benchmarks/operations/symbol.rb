# Symbols.

def operation_on_symbols(name, &work)
  operation(name) do |size|
    list = words(size).map(&:to_sym)
    -> { list.map(&work) }
  end
end

operation_on_symbols("Symbol#to_s", &:to_s)
operation_on_symbols("Symbol#name", &:name)
operation_on_symbols("Symbol#inspect", &:inspect)
operation_on_symbols("Symbol#size", &:size)
operation_on_symbols("Symbol#upcase", &:upcase)
operation_on_symbols("Symbol#<=>") { |symbol| symbol <=> :middle }
operation_on_symbols("Symbol#[]") { |symbol| symbol[0, 2] }
operation_on_symbols("Symbol#end_with?") { |symbol| symbol.end_with?("=") }
operation_on_symbols("Symbol#match?") { |symbol| symbol.match?(/\A[r-t]/) }
operation_on_symbols("Symbol with interpolation") { |symbol| :"#{symbol}=" }
