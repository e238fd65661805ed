# Pretty printing.

require "pp" # rubocop:disable Lint/RedundantRequireStatement

Entry = Struct.new(:id, :name)

operations "pp of ", ->(size) { numbers(size).zip(words(size)) }, {
  "Arrays" => ->(pairs) { pairs.pretty_inspect },
  "Hashes" => ->(pairs) { pairs.map { |id, name| { id:, name: } }.pretty_inspect.count("{") },
  "Structs" => ->(pairs) { pairs.map { Entry.new(*_1) }.pretty_inspect }
}, size: 100
