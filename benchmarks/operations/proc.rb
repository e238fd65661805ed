# Procs, Methods and Bindings.

add = ->(left, right) { left + right }
double = ->(number) { number * 2 }
curried = add.curry
chain = double >> double
plus = 1.method(:+)
unbound = Integer.instance_method(:abs)

{
  "Proc.new" => ->(number) { proc { number }.call },
  "Proc#curry" => ->(number) { curried[number][1] },
  "Proc#>>" => ->(number) { (double >> double).call(number) },
  "Proc#>>, called" => chain,
  "Proc#arity" => ->(_) { add.arity },
  "Proc#parameters" => ->(_) { add.parameters },
  "Proc#source_location" => ->(_) { add.source_location[1] },
  "Method#call" => ->(number) { plus.call(number) },
  "Method#to_proc" => plus.to_proc,
  "Method#owner" => ->(_) { plus.owner },
  "UnboundMethod#bind_call" => ->(number) { unbound.bind_call(number) },
  "Binding#local_variable_get" => ->(number) { binding.local_variable_get(:number) + number },
  "Kernel#eval" => ->(number) { eval("number + 1") + number }
}.each { |name, work| operations("", method(:numbers), { name => ->(list) { list.map(&work) } }) }
