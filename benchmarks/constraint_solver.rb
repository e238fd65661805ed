# Polymorphic calls: finds every magic square of order 4 with 1 in a corner, by propagation and search.

class Variable
  attr_reader :low, :high, :watchers

  def initialize(solver, low, high)
    @solver = solver
    @low = low
    @high = high
    @watchers = []
  end

  def fixed? = @low == @high

  # False if no value is left.
  def narrow(low, high)
    return true if low <= @low && high >= @high

    @solver.record(Change.new(self, @low, @high))
    restore([low, @low].max, [high, @high].min)
    @low <= @high
  end

  def restore(low, high)
    @low = low
    @high = high
  end
end

Change = Struct.new(:variable, :low, :high) do
  def undo = variable.restore(low, high)
end

class Constraint
  attr_accessor :queued

  def initialize(*variables)
    @variables = variables
    @queued = false
    variables.each { |variable| variable.watchers << self }
  end
end

class Total < Constraint
  def initialize(total, variables)
    super(*variables)
    @total = total
  end

  def propagate
    spare = @total - @variables.sum(&:low)
    excess = @variables.sum(&:high) - @total
    @variables.all? { |variable| variable.narrow(variable.high - excess, variable.low + spare) }
  end
end

class Different < Constraint
  def propagate
    one, other = @variables
    avoid(one, other) && avoid(other, one)
  end

  private

  def avoid(variable, taken)
    return true unless taken.fixed?
    return variable.narrow(taken.low + 1, variable.high) if variable.low == taken.low

    variable.high != taken.low || variable.narrow(variable.low, taken.low - 1)
  end
end

class Less < Constraint
  def propagate
    smaller, larger = @variables
    smaller.narrow(smaller.low, larger.high - 1) && larger.narrow(smaller.low + 1, larger.high)
  end
end

class Solver
  def initialize
    @trail = []
    @queue = []
  end

  def record(change)
    @trail << change
    change.variable.watchers.each do |constraint|
      @queue << constraint unless constraint.queued
      constraint.queued = true
    end
  end

  def count_solutions(variables)
    return 0 unless settle

    choice = variables.reject(&:fixed?).min_by { |variable| variable.high - variable.low }
    return 1 unless choice

    (choice.low..choice.high).sum do |value|
      tentatively { choice.narrow(value, value) ? count_solutions(variables) : 0 }
    end
  end

  private

  def settle
    consistent = true
    while (constraint = @queue.shift)
      constraint.queued = false
      consistent &&= constraint.propagate
    end
    consistent
  end

  def tentatively
    mark = @trail.size
    yield
  ensure
    @trail.pop.undo while @trail.size > mark
  end
end

solver = Solver.new
cells = Array.new(16) { Variable.new(solver, 1, 16) }
rows = cells.each_slice(4).to_a
diagonals = [cells.values_at(0, 5, 10, 15), cells.values_at(3, 6, 9, 12)]
(rows + rows.transpose + diagonals).each { |line| Total.new(34, line) }
cells.combination(2) { |one, other| Different.new(one, other) }
Less.new(cells[1], cells[4]) # Leaves out mirror images.
cells[0].narrow(1, 1)
squares = solver.count_solutions(cells)

puts squares
abort "wrong result" unless squares == 208
