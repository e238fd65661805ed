# Weak maps.

objects = ->(count) { Array.new(count) { Object.new } }

def weak_map(type, keys) = type.new.tap { |map| keys.each { |key| map[key] = key } }

[ObjectSpace::WeakMap, ObjectSpace::WeakKeyMap].each do |type|
  name = type.name.delete_prefix("ObjectSpace::")
  operations "#{name}#", objects, { "[]=" => ->(keys) { weak_map(type, keys).key?(keys[0]) } }
  operations "#{name}#", ->(count) { objects.call(count).then { |keys| [keys, weak_map(type, keys)] } }, {
    "[]" => ->((keys, map)) { keys.count { |key| map[key] } },
    "key?" => ->((keys, map)) { keys.count { |key| map.key?(key) } }
  }
end
