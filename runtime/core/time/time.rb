# The methods of Time that are too rare to be native.
class Time
  Primitive.autoload_embedded(self, :Packed, "core/time/packed.rb")
  private_constant :Packed

  alias iso8601 xmlschema

  def deconstruct_keys(keys)
    unless keys.nil? || Primitive.array?(keys)
      raise TypeError, "wrong argument type #{Primitive.class_of(keys)} (expected Array or nil)"
    end
    fields = { year:, month:, day:, yday:, wday:, hour:, min:, sec:, subsec:, dst: dst?, zone: }
    keys ? fields.merge(mon: month).slice(*keys.take_while { |key| Primitive.symbol?(key) }) : fields
  end

  def self._load(bytes) = Packed.load(self, bytes)
  private_class_method :_load

  private def _dump(_limit = nil) = Packed.dump(self)
end
