# Sockets on the loopback interface.
require "socket"

HOST = "127.0.0.1".freeze
SERVER = TCPServer.new(HOST, 0)
PORT = SERVER.addr[1]

def repeating(name, size: 50, &step) = operation(name, size: size) { |count| -> { Array.new(count, &step) } }

near = TCPSocket.new(HOST, PORT)
far = SERVER.accept
receiver = UDPSocket.new.tap { |socket| socket.bind(HOST, 0) }
sender = UDPSocket.new
datagram_port = receiver.addr[1]

repeating("TCPSocket.new and TCPServer#accept", size: 5) { TCPSocket.open(HOST, PORT) { SERVER.accept.close } }
repeating("TCPSocket#write and #gets") { near.write("line\n") && far.gets }
repeating("TCPSocket#readpartial") { near.write("text") && far.readpartial(4096) }
repeating("TCPSocket#send and #recv") { near.send("text", 0) && far.recv(4096) }
repeating("TCPSocket#recv_nonblock, in vain") { far.recv_nonblock(4096, exception: false) }
repeating("TCPServer#accept_nonblock, in vain") { SERVER.accept_nonblock(exception: false) }
repeating("TCPSocket#setsockopt") { near.setsockopt(Socket::IPPROTO_TCP, Socket::TCP_NODELAY, 1) }
repeating("TCPSocket#peeraddr") { near.peeraddr[3] }
repeating("TCPSocket#remote_address") { near.remote_address.ip_address }
repeating("UDPSocket#send and #recvfrom") { sender.send("text", 0, HOST, datagram_port) && receiver.recvfrom(100)[0] }
repeating("UNIXSocket.pair", size: 10) { UNIXSocket.pair.each(&:close).size }
repeating("Addrinfo.tcp") { Addrinfo.tcp(HOST, 80).ip_port }
repeating("Socket.sockaddr_in") { Socket.unpack_sockaddr_in(Socket.sockaddr_in(80, HOST)) }
