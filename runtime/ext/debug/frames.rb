# The part of the debug gem that it has in C, which its frame_info.rb requires.

require "debug/version"

module DEBUGGER__
  SO_VERSION = VERSION

  module RubyVM
    InstructionSequence = RVM::InstructionSequence
  end

  def self.capture_frames(skipped_folder)
    places = Primitive.caller_locations(0)
    Primitive.describe_frames.each_with_index.filter_map do |(receiver, binding, code, owner), index|
      place = places[index]
      path = code ? place.absolute_path : place.path
      next if skipped_folder && path&.start_with?(skipped_folder)

      FrameInfo.new(place, receiver, binding, RVM::InstructionSequence.for(code), owner, places.size - index)
    end
  end

  # For the gem's versions up to 1.4.
  def self.create_method_added_tracker
    TracePoint.new(:call) { |point| method_added(point) if point.method_id.end_with?("method_added") }
  end

  # The gem counts on this method's own frame being among them.
  def self.frame_depth = Primitive.caller_locations(0).size + 1
end

# The gem adds methods to the class by this name. An adapter takes the name away again.
RubyVM = DEBUGGER__::RubyVM unless defined?(RubyVM)
RubyVM::InstructionSequence = RVM::InstructionSequence unless defined?(RubyVM::InstructionSequence)
