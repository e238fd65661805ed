# The values of socket options, and the control messages that travel beside data.
class Socket
  # What both have: bytes that mean something at one level of one family of protocols.
  module Payload
    attr_reader :family, :level, :data

    def int
      size = data.bytesize
      raise TypeError, "size differ.  expected as sizeof(int)=4 but #{size}" unless size == 4

      data.unpack1("i")
    end

    private

    def assign(family, level, data)
      @family = RVM::SocketNames.family(family)
      @level = RVM::SocketNames.level(level)
      @data = Primitive.to_str(data)
    end

    def describe(number, socket_prefix, value)
      names = RVM::SocketNames
      name = names.name(number, names.prefix(level, socket_prefix)) || number
      "#<#{self.class}: #{names.name(family, "AF_")} #{names.level_name(level) || level} #{name} #{value}>"
    end
  end
  private_constant :Payload

  class Option
    include Payload

    class << self
      def int(family, level, name, number) = new(family, level, name, [number].pack("i"))
      def byte(family, level, name, number) = new(family, level, name, [number].pack("C"))
      def bool(family, level, name, flag) = int(family, level, name, flag ? 1 : 0)
      def ipv4_multicast_ttl(number) = int(:INET, :IP, :MULTICAST_TTL, number)
      def ipv4_multicast_loop(number) = int(:INET, :IP, :MULTICAST_LOOP, number)

      def linger(enabled, seconds)
        enabled = enabled ? 1 : 0 unless Primitive.integer?(enabled)
        new(:UNSPEC, :SOCKET, :LINGER, [enabled, seconds].pack("ii"))
      end
    end

    attr_reader :optname
    alias to_s data
    alias ipv4_multicast_ttl int
    alias ipv4_multicast_loop int

    def initialize(family, level, name, data)
      assign(family, level, data)
      @optname = RVM::SocketNames.option(@level, name)
    end

    def unpack(layout) = data.unpack(layout)
    def bool = (data.bytesize == 1 ? byte : int) != 0

    def byte
      raise TypeError, "size differ.  expected as sizeof(char)=1 but #{data.bytesize}" unless data.bytesize == 1

      data.getbyte(0)
    end

    def linger
      raise TypeError, "linger socket option expected" unless linger?

      enabled, seconds = data.unpack("ii")
      [{ 0 => false, 1 => true }.fetch(enabled, enabled), seconds]
    end

    def inspect = describe(optname, "SO_", (meaning if level == SOL_SOCKET) || (data.bytesize == 4 ? int : data.dump))

    private

    def meaning
      case [optname, data.bytesize]
      when [SO_TYPE, 4] then RVM::SocketNames.name(int, "SOCK_")&.prepend("SOCK_")
      when [SO_ERROR, 4] then "#{Primitive.errno_text(int)} (#{int})"
      when [SO_LINGER, 8] then "#{linger[0] ? "on" : "off"} #{linger[1]}sec"
      when [SO_RCVTIMEO, 16], [SO_SNDTIMEO, 16] then format("%d.%06dsec", *unpack("qq"))
      when [SO_PEERCRED, 12] then format("pid=%d euid=%d egid=%d (ucred)", *unpack("iII"))
      end
    end

    def linger? = level == SOL_SOCKET && optname == SO_LINGER && data.bytesize == 8
  end

  class AncillaryData
    include Payload

    class << self
      def int(family, level, type, number) = new(family, level, type, [number].pack("i"))

      def unix_rights(*ios)
        raise TypeError, "IO expected" unless ios.all?(IO)

        message = new(:UNIX, :SOCKET, :RIGHTS, ios.map(&:fileno).pack("i*"))
        message.instance_variable_set(:@unix_rights, ios.freeze) unless ios.empty?
        message
      end

      def ip_pktinfo(address, index, destination = address)
        hosts = [destination, address].map { |each| RVM::SocketNames.packed(each).byteslice(4, 4) }
        new(:INET, :IP, :PKTINFO, [index, *hosts].pack("Ia4a4"))
      end

      def ipv6_pktinfo(address, index)
        new(:INET6, :IPV6, :PKTINFO, [RVM::SocketNames.packed(address).byteslice(8, 16), index].pack("a16I"))
      end

      # Descriptors that were passed are closed unless the receiver asked for them.
      def received(family, level, type, data, keeps_rights)
        message = new(family, level, type, data)
        return message unless message.cmsg_is?(SOL_SOCKET, SCM_RIGHTS)

        ios = data.unpack("i*").map { |descriptor| IO.for_fd(descriptor) }
        keeps_rights ? message.instance_variable_set(:@unix_rights, ios.freeze) : ios.each(&:close)
        message
      end
    end

    attr_reader :type

    def initialize(family, level, type, data)
      assign(family, level, data)
      @type = RVM::SocketNames.control(@level, type)
    end

    def cmsg_is?(other_level, other_type)
      other_level = RVM::SocketNames.level(other_level)
      level == other_level && type == RVM::SocketNames.control(other_level, other_type)
    end

    def inspect = describe(type, "SCM_", cmsg_is?(:SOCKET, :RIGHTS) ? data.unpack("i*").join(" ") : data.dump)
    def ipv6_pktinfo_addr = ipv6_pktinfo[0]
    def ipv6_pktinfo_ifindex = ipv6_pktinfo[1]

    def unix_rights
      expect(:SOCKET, :SCM_RIGHTS)
      @unix_rights
    end

    def timestamp
      return Time.at(*data.unpack("qq"), :nsec) if cmsg_is?(:SOCKET, :TIMESTAMPNS)

      expect(:SOCKET, :SCM_TIMESTAMP)
      Time.at(*data.unpack("qq"))
    end

    def ip_pktinfo
      expect(:IP, :IP_PKTINFO)
      index, *hosts = data.unpack("Ia4a4")
      destination, address = hosts.map { |host| Addrinfo.new([AF_INET, host].pack("Sx2a12"), PF_INET) }
      [address, index, destination]
    end

    def ipv6_pktinfo
      expect(:IPV6, :IPV6_PKTINFO)
      host, index = data.unpack("a16I")
      [Addrinfo.new([AF_INET6, host].pack("Sx6a20"), PF_INET6), index]
    end

    private

    def expect(level, type)
      raise TypeError, "#{type} ancillary data expected" unless cmsg_is?(level, type)
    end
  end
end
