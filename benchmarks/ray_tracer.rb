# Short-lived objects full of Floats: renders mirrored spheres over a chequered floor.

class Vector
  attr_reader :x, :y, :z

  def initialize(x, y, z)
    @x = x
    @y = y
    @z = z
  end

  def +(other) = Vector.new(@x + other.x, @y + other.y, @z + other.z)
  def -(other) = Vector.new(@x - other.x, @y - other.y, @z - other.z)
  def *(other) = Vector.new(@x * other, @y * other, @z * other)
  def dot(other) = @x * other.x + @y * other.y + @z * other.z
  def unit = self * (1.0 / Math.sqrt(dot(self)))
end

Ray = Struct.new(:origin, :direction) do
  def at(distance) = origin + direction * distance
end

class Sphere
  def initialize(centre, radius)
    @centre = centre
    @radius = radius
  end

  def distance_along(ray)
    offset = @centre - ray.origin
    closest = offset.dot(ray.direction)
    inside = @radius * @radius - offset.dot(offset) + closest * closest
    closest - Math.sqrt(inside) if inside > 0.0
  end

  def normal_at(point) = (point - @centre).unit
  def shade_at(_point) = 0.8
end

class Floor
  UP = Vector.new(0.0, 1.0, 0.0)

  def distance_along(ray)
    -ray.origin.y / ray.direction.y if ray.direction.y < 0.0
  end

  def normal_at(_point) = UP
  def shade_at(point) = (point.x.floor + point.z.floor).even? ? 1.0 : 0.3
end

class Scene
  LIGHT = Vector.new(-1.0, 2.0, -1.0).unit
  SKY = 0.2
  NEAR = 1e-6

  def initialize(shapes)
    @shapes = shapes
  end

  def brightness(ray, bounces)
    shape, distance = nearest(ray)
    return SKY unless shape

    point = ray.at(distance)
    normal = shape.normal_at(point)
    light = shadowed?(point) ? 0.0 : [normal.dot(LIGHT), 0.0].max * shape.shade_at(point)
    return light if bounces == 0

    mirrored = ray.direction - normal * (2.0 * ray.direction.dot(normal))
    0.7 * light + 0.3 * brightness(Ray.new(point, mirrored), bounces - 1)
  end

  private

  def nearest(ray)
    best = nil
    least = Float::INFINITY
    @shapes.each do |shape|
      distance = shape.distance_along(ray)
      next unless distance && distance > NEAR && distance < least

      best = shape
      least = distance
    end
    [best, least]
  end

  def shadowed?(point)
    ray = Ray.new(point, LIGHT)
    @shapes.any? { |shape| (shape.distance_along(ray) || 0.0) > NEAR }
  end
end

SIZE = 500

scene = Scene.new([Floor.new] + Array.new(5) { |index| Sphere.new(Vector.new(index - 2.0, 0.6, 3.0 + index % 2), 0.6) })
eye = Vector.new(0.0, 1.2, 0.0)
total = 0
SIZE.times do |row|
  SIZE.times do |column|
    direction = Vector.new(2.0 * column / SIZE - 1.0, 0.7 - 2.0 * row / SIZE, 1.3).unit
    total += (scene.brightness(Ray.new(eye, direction), 3) * 255).to_i
  end
end

puts total
abort "wrong result" unless total == 19_921_675
