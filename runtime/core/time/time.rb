# The methods of Time that are too rare to be native.
class Time
  alias iso8601 xmlschema

  def deconstruct_keys(keys)
    unless keys.nil? || Primitive.array?(keys)
      raise TypeError, "wrong argument type #{Primitive.class_of(keys)} (expected Array or nil)"
    end
    fields = { year:, month:, day:, yday:, wday:, hour:, min:, sec:, subsec:, dst: dst?, zone: }
    keys ? fields.merge(mon: month).slice(*keys.take_while { |key| Primitive.symbol?(key) }) : fields
  end

  class << self
    private

    def _load(bytes) = Packed.load(self, bytes)
  end

  private

  def _dump(_limit = nil) = Packed.dump(self)
end
