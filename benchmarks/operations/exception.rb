# Exceptions and backtraces.

class Refusal < StandardError
  def initialize(message = "refused") = super
end

def caught
  yield
rescue StandardError => e
  e
end

def nested(depth, &) = depth == 0 ? yield : nested(depth - 1, &)

raised = caught { raise Refusal }

{
  "Exception.new" => -> { Refusal.new.message },
  "Exception#inspect" => -> { raised.inspect },
  "Exception#==" => -> { raised == raised.dup },
  "Exception#cause" => -> { caught { caught { raise Refusal }.then { raise "outer", cause: _1 } }.cause },
  "Exception#backtrace" => -> { caught { raise Refusal }.backtrace.empty? },
  "Exception#backtrace_locations" => -> { caught { raise Refusal }.backtrace_locations[0].lineno },
  "Exception#detailed_message" => -> { raised.detailed_message },
  "Exception#full_message" => -> { raised.full_message(highlight: false).empty? },
  "NoMethodError" => -> { caught { 1.absent }.name },
  "TypeError from a core method" => -> { caught { Integer(nil) }.class },
  "ArgumentError from a call" => -> { caught { nested }.class },
  "Kernel#caller" => -> { caller(1, 1).size },
  "Kernel#caller_locations" => -> { caller_locations(1, 1)[0].lineno > 0 }
}.each { |name, work| operation(name, size: 100) { |size| -> { Array.new(size) { work.call } } } }

operation("Kernel#raise, deep", size: 100) { |depth| -> { caught { nested(depth) { raise Refusal } }.message } }
operation("Kernel#caller, deep", size: 100) { |depth| -> { nested(depth) { caller.size > depth } } }
