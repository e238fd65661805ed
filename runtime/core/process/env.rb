# The environment variables, as an object that behaves like a Hash.
ENV = Object.new.extend(Enumerable)

class << ENV
  Primitive.define_environment(self)

  def fetch(name, default = (no_default = true))
    warn "block supersedes default value argument", uplevel: 0 if block_given? && !no_default
    value = Primitive.get_variable(name)
    return value if value
    return yield name if block_given?
    raise KeyError.new("key not found: #{name.inspect}", receiver: self, key: name) if no_default

    default
  end

  def delete(name)
    text = Primitive.to_str(name)
    value = self[text]
    Primitive.set_variable(text, nil)
    value.nil? && block_given? ? yield(name) : value
  end

  def keys = to_hash.keys
  def to_h(&block) = to_hash.to_h(&block)
  def to_a = to_hash.to_a
  def values = to_hash.values
  def values_at(*names) = names.map { |name| self[name] }
  def slice(*names) = names.to_h { |name| [name, self[name]] }.compact
  def except(*names) = to_hash.except(*names)
  def invert = to_hash.invert
  def size = to_hash.size
  alias length size
  def empty? = size == 0
  def key(value) = to_hash.key(Primitive.to_str(value))
  def rehash = nil
  def to_s = "ENV".force_encoding(Encoding::US_ASCII)
  def inspect = to_hash.inspect
  def freeze = raise(TypeError, "ENV cannot be frozen")
  def dup = raise(TypeError, "Cannot dup ENV, use ENV.to_h to get a copy of ENV as a hash")

  def clone(freeze: nil)
    raise TypeError, "Cannot clone ENV, use ENV.to_h to get a copy of ENV as a hash" if !freeze || freeze == true

    raise ArgumentError, "unexpected value for freeze: #{freeze.class}"
  end

  alias member? include?
  alias key? include?
  alias has_key? include?

  def value?(value) = (text = Primitive.try_to_str(value)) && values.include?(text)
  alias has_value? value?

  def assoc(name)
    name = Primitive.to_str(name)
    value = self[name]
    value && [name, value]
  end

  def rassoc(value) = (text = Primitive.try_to_str(value)) && to_hash.rassoc(text)

  %i[each_pair each_key each_value].each do |name|
    define_method(name) do |&block|
      return to_enum(name) { size } unless block

      to_hash.public_send(name, &block)
      self
    end
  end

  %i[select reject].each do |name|
    define_method(name) { |&block| block ? to_hash.public_send(name, &block) : to_enum(name) { size } }
  end

  { select!: :reject, keep_if: :reject, reject!: :select, delete_if: :select }.each do |name, doomed|
    define_method(name) do |&block|
      return to_enum(name) { size } unless block

      removed = to_hash.public_send(doomed, &block).each_key { |key| delete(key) }
      self unless removed.empty? && name.end_with?("!")
    end
  end

  alias each each_pair
  alias filter select
  alias filter! select!

  def clear
    keys.each { |name| delete(name) }
    self
  end

  def shift
    name = keys.first
    name && [name, delete(name)]
  end

  def update(*hashes)
    hashes.each do |hash|
      {}.merge(hash).each do |name, value|
        store(name, block_given? && include?(name) ? yield(name, self[name], value) : value)
      end
    end
    self
  end
  alias merge! update

  def replace(hash)
    pairs = {}.merge(hash).to_h { |name, value| [Primitive.to_str(name), Primitive.to_str(value)] }
    unwanted = keys - pairs.keys
    update(pairs)
    unwanted.each { |name| delete(name) }
    self
  end
end
