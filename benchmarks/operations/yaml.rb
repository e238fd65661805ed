# Reading and writing YAML.

require "yaml"

def records(size) = words(size).zip(numbers(size)).map { |name, id| { "id" => id, "name" => name, "tags" => [1.5] } }

operations "YAML.", ->(size) { records(size) }, {
  "dump" => ->(list) { YAML.dump(list) }
}, size: 50

operations "YAML.", ->(size) { YAML.dump(records(size)) }, {
  "load" => ->(text) { YAML.load(text).size },
  "parse" => ->(text) { YAML.parse(text).root.children.size }
}, size: 50
