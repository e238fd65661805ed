# ThreadGroup.

class ThreadGroup
  def list = Thread.list.select { |thread| Primitive.same?(thread.group, self) }
  def enclosed? = @__enclosed || false

  def enclose
    @__enclosed = true
    self
  end

  def add(thread)
    raise ThreadError, "can't move to the frozen thread group" if frozen?
    raise ThreadError, "can't move to the enclosed thread group" if enclosed?
    raise ThreadError, "can't move from the frozen thread group" if thread.group&.frozen?
    raise ThreadError, "can't move from the enclosed thread group" if thread.group&.enclosed?

    Primitive.set_ivar(thread, :@__group, self)
    self
  end

  Default = new
end
