# Floats in objects: a star and its planets under gravity. Their energy must not drift.

class Body
  attr_reader :x, :y, :z, :mass

  def initialize(mass, radius, angle)
    speed = radius.zero? ? 0.0 : Math.sqrt(1.0 / radius)
    @mass = mass
    @x = radius * Math.cos(angle)
    @y = radius * Math.sin(angle)
    @z = radius * 0.02
    @vx = -speed * Math.sin(angle)
    @vy = speed * Math.cos(angle)
    @vz = 0.0
  end

  def attract(other, interval)
    dx = other.x - @x
    dy = other.y - @y
    dz = other.z - @z
    squared = dx * dx + dy * dy + dz * dz
    pull = interval / (squared * Math.sqrt(squared))
    accelerate(dx, dy, dz, pull * other.mass)
    other.accelerate(dx, dy, dz, -pull * @mass)
  end

  def accelerate(dx, dy, dz, factor)
    @vx += dx * factor
    @vy += dy * factor
    @vz += dz * factor
  end

  def drift(interval)
    @x += @vx * interval
    @y += @vy * interval
    @z += @vz * interval
  end

  def kinetic_energy = 0.5 * @mass * (@vx * @vx + @vy * @vy + @vz * @vz)
  def distance_to(other) = Math.sqrt((@x - other.x)**2 + (@y - other.y)**2 + (@z - other.z)**2)
end

def energy(bodies)
  bodies.sum(&:kinetic_energy) - bodies.combination(2).sum { |one, two| one.mass * two.mass / one.distance_to(two) }
end

def advance(bodies, interval)
  bodies.each_with_index do |body, index|
    (index + 1).upto(bodies.size - 1) { |other| body.attract(bodies[other], interval) }
  end
  bodies.each { |body| body.drift(interval) }
end

bodies = [Body.new(1.0, 0.0, 0.0)] + Array.new(4) { |index| Body.new(0.001 / (index + 1), 2.0**index, index * 2.0) }
before = energy(bodies)
300_000.times { advance(bodies, 0.001) }
after = energy(bodies)

puts format("%.9f", before), format("%.9f", after)
abort "wrong result" unless (after / before - 1).abs < 1e-4
