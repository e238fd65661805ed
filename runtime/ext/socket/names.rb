# The errors of sockets, and the parts of RVM::SocketNames that are not native.
class SocketError < StandardError; end

class Socket::ResolutionError < SocketError
  attr_reader :error_code
end

class << RVM::SocketNames
  def level_name(level) = level == Socket::SOL_SOCKET ? "SOCKET" : name(level, "IPPROTO_")
  def packed(address) = Primitive.packed_address(address)
end
