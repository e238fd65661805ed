# concurrent-ruby warns about an engine that it does not know. Its code for CRuby relies only on threads running one at
# a time, which holds here too.

module Concurrent::Utility::EngineDetector
  remove_method :on_cruby?

  def on_cruby? = true
end
