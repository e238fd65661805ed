# A packed executable where /proc is not mounted. Hiding that takes a user namespace, which not every machine allows.

require_relative "../../support/packing"

test "libraries, extensions and machine code all load, and signals work afterwards" do
  write_project("main.rb" => <<~RUBY)
    require "openssl"
    def hot(number) = number + 1
    1000.times { hot(_1) }
    trap("USR1") { puts :signal }
    Process.kill("USR1", $$)
    p File.exist?("/proc/self"), OpenSSL::Digest.hexdigest("SHA1", "")[0, 8], RVM::JIT.stats[:compiled].positive?
  RUBY
  pack("-j:train")
  hidden = "mount -t tmpfs none /proc && PATH=/nowhere exec ./tool"
  result = Subprocess.run(["unshare", "--map-root-user", "--mount", "sh", "-c", hidden], timeout: 60)
  assert_equal [%(signal\nfalse\n"da39a3ee"\ntrue\n), ""], [result.stdout, result.stderr]
end
