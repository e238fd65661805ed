# Reading and setting whether a descriptor blocks.
require "fcntl"

class IO
  def nonblock? = fcntl(Fcntl::F_GETFL) & NONBLOCK != 0

  def nonblock=(wanted)
    flags = fcntl(Fcntl::F_GETFL)
    fcntl(Fcntl::F_SETFL, wanted ? flags | NONBLOCK : flags & ~NONBLOCK)
  end

  def nonblock(wanted = true)
    raise ArgumentError, "called without block" unless block_given?

    earlier = nonblock?
    begin
      self.nonblock = wanted
      yield self
    ensure
      self.nonblock = earlier
    end
  end
end
