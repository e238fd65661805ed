runtime_sources += files('addresses.cpp', 'addrinfo.cpp', 'names.cpp', 'socket.cpp')
on_demand_ruby_sources += files(
  'addrinfo.rb',
  'basic_socket.rb',
  'connections.rb',
  'ip_sockets.rb',
  'names.rb',
  'options.rb',
  'socket.rb',
  'unix_sockets.rb',
)
