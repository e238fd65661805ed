# Escaping the values that a template puts into HTML.
class ERB
  module Escape
    module_function

    def html_escape(object) = Primitive.escape_html_if_needed(Primitive.stringify(object))
  end
end
