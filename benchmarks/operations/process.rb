# The environment, clocks and child processes.

def repeating(name, size: 200, &step) = operation(name, size: size) { |count| -> { Array.new(count, &step) } }

ENV.replace(words(30).to_h { |word| [word.upcase, word] }.merge("NAME" => "value", "PATH" => "/usr/bin:/bin"))

repeating("ENV.[]") { ENV["NAME"] }
repeating("ENV.[]=") { ENV["NAME"] = "value" }
repeating("ENV.fetch") { ENV.fetch("MISSING", "default") }
repeating("ENV.key?") { ENV.key?("NAME") }
repeating("ENV.to_h", size: 10) { ENV.to_h.size }
repeating("ENV.keys", size: 10) { ENV.keys.size }
repeating("ENV.each", size: 10) { ENV.count { |name, _| name.start_with?("N") } }
repeating("Process.clock_gettime") { Process.clock_gettime(Process::CLOCK_MONOTONIC) > 0 }
repeating("Process.pid") { Process.pid > 0 }
repeating("Signal.trap", size: 20) { trap("USR1", "DEFAULT") }
repeating("Kernel#system", size: 1) { system("true") }
repeating("Kernel#`", size: 1) { `echo text` }
