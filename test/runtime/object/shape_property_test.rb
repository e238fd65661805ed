# An object's variables behave as a Hash does, wherever they are kept: inline, in overflow, or in a table.

require_relative "../../support/properties"

def variables_of(object) = object.instance_variables.map { |name| [name, object.instance_variable_get(name)] }

[Object, String, Array, Hash].each do |parent|
  test "the variables of a #{parent} follow any order of setting, removing and copying" do
    klass = Class.new(parent) { attr_accessor :v0, :v1 }
    for_seeds(25) do |random|
      object = klass.new
      model = {}
      120.times do |step|
        name = :"@v#{random.rand(50)}"
        case random.rand(12)
        when 0..6 then model[name] = object.instance_variable_set(name, step)
        when 7 then model[:@v0] = object.v0 = step
        when 8, 9 then assert_equal model.delete(name), object.remove_instance_variable(name) if model.key?(name)
        when 10 then object = object.freeze.dup
        else assert_equal model[:@v1], object.v1
        end
      end
      assert_equal model.to_a, variables_of(object.tap(&:singleton_class).freeze)
    end
  end
end
