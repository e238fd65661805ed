# The ways of choosing and arranging an Array's elements.
class Array
  module Choices
    def self.each(choices)
      while (choice = Primitive.next_choice(choices))
        yield choice
      end
    end

    def self.arrangements(size, length) = length < 0 || length > size ? 0 : (size - length + 1..size).inject(1, :*)

    def self.binomial(size, length)
      return 0 if length < 0 || length > size
      length = [length, size - length].min
      arrangements(size, length) / arrangements(length, length)
    end
  end
  private_constant :Choices

  def combination(length, &block)
    count = Primitive.to_long(length)
    unless block
      counter = proc { Choices.binomial(Primitive.array_length(self), count) }
      return Primitive.enumerator_with_size(self, :combination, counter, length)
    end
    Choices.each(Primitive.array_combinations(self, count), &block)
    self
  end

  def repeated_combination(length, &block)
    count = Primitive.to_long(length)
    unless block
      counter = proc { count == 0 ? 1 : Choices.binomial(Primitive.array_length(self) + count - 1, count) }
      return Primitive.enumerator_with_size(self, :repeated_combination, counter, length)
    end
    Choices.each(Primitive.array_repeated_combinations(self, count), &block)
    self
  end

  def permutation(length = nil, &block)
    count = Primitive.to_long(length) unless length.nil?
    unless block
      counter = proc { Choices.arrangements(Primitive.array_length(self), count || Primitive.array_length(self)) }
      return Primitive.make_enumerator(self, :permutation, [count].compact, nil, counter)
    end
    Choices.each(Primitive.array_permutations(self, count || Primitive.array_length(self)), &block)
    self
  end

  def repeated_permutation(length, &block)
    count = Primitive.to_long(length)
    unless block
      counter = proc { count < 0 ? 0 : Primitive.array_length(self)**count }
      return Primitive.enumerator_with_size(self, :repeated_permutation, counter, length)
    end
    Choices.each(Primitive.array_repeated_permutations(self, count), &block)
    self
  end

  def product(*others, &block)
    return Primitive.array_whole_product(self, others) unless block
    Choices.each(Primitive.array_products(self, others), &block)
    self
  end
end
