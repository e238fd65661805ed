# Defining classes and methods, and asking about them.

names = ->(count) { Array.new(count) { |index| :"name#{index}" } }
constants = ->(count) { Array.new(count) { |index| :"Name#{index}" } }
filled = ->(count) { Class.new { attr_reader(*names.call(count)) } }

operations "Module#", names, {
  "new" => ->(list) { list.map { Module.new }.size },
  "define_method" => ->(list) { Class.new { list.each { |name| define_method(name) { name } } }.new.name0 },
  "attr_accessor" => ->(list) { Class.new { attr_accessor(*list) }.new.name0 },
  "alias_method" => ->(list) { Class.new { list.each { |name| alias_method name, :itself } }.new.name0.nil? },
  "class_eval of text" => ->(list) { Class.new { list.each { |name| class_eval("def #{name} = 1") } }.new.name0 },
  "include" => ->(list) { list.map { Class.new { include Comparable } }.size },
  "name" => ->(list) { list.map { File::Stat.name } },
  "===" => ->(list) { list.map { |name| Comparable === name } },
  "<" => ->(list) { list.map { Errno::ENOENT < Exception } },
  "ancestors" => ->(list) { list.map { Errno::ENOENT.ancestors.first(2) } },
  "instance_method" => ->(list) { list.map { String.instance_method(:size).name } },
  "method_defined?" => ->(list) { list.map { |name| String.method_defined?(name) } },
  "const_get" => ->(list) { list.map { Object.const_get("File::Stat") } },
  "const_defined?" => ->(list) { list.map { File.const_defined?(:Stat) } }
}, size: 200

operations "Module#", constants, {
  "const_set" => ->(list) { Module.new { list.each { |name| const_set(name, 1) } }.constants.size }
}, size: 200

operations "Module#", filled, {
  "instance_methods" => ->(klass) { klass.instance_methods(false).size },
  "dup" => ->(klass) { klass.dup.new.name0 }
}, size: 200

operations "Class.", names, { "new" => ->(list) { list.map { Class.new(StandardError) }.size } }, size: 200
