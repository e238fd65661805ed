# A clone of the last commit installs and packages an rvm that works once the clone is gone.

require_relative "../support/jit"

PROGRAM = <<~RUBY.freeze
  require "json"
  require "optparse"
  OptionParser.new { |parser| parser.on("--count N", Integer) }.parse!(into: options = {})
  def hot(number) = number * 2
  sum = 0
  options[:count].times { |number| sum += hot(number) }
  puts JSON.generate(sum: sum, compiled: RVM::JIT.stats[:compiled].positive?)
RUBY

def output_of(*command, **options)
  result = Subprocess.run(command, timeout: 1500, **options)
  assert result.success?, "#{command.join(" ")}: #{result.ending}\n#{result.stderr.lines.last(20).join}"
  result.stdout
end

def assert_works(prefix, manual)
  output = output_of("#{prefix}/bin/rvm", "-j:wait", write_file("program.rb", PROGRAM), "--count", "1000000")
  assert_equal %({"sum":999999000000,"compiled":true}\n), output
  below = output_of("#{prefix}/bin/rvm", "--exec", "sh", "-c", "echo $LD_AUDIT; ruby -e 'p RVM'")
  assert_equal "#{File.realpath(prefix)}/lib/rvm/redirector.so\nRVM\n", below
  assert_match(/^\.TH RVM 1.*^\.B \\-j:p, /m, output_of("zcat", "--force", "#{prefix}/share/man/man1/#{manual}"))
end

test "meson install and the Debian package" do
  output_of("git", "clone", "--quiet", "file://#{Project::ROOT}", "clone")
  package = output_of("clone/scripts/package").chomp
  output_of("meson", "install", "-C", "clone/build", "--destdir", File.expand_path("installed"))
  FileUtils.mv(package, "rvm.deb")
  FileUtils.rm_r("clone")

  assert_works "installed/usr/local", "rvm.1"
  output_of("dpkg-deb", "--extract", "rvm.deb", "unpacked")
  assert_works "unpacked/usr", "rvm.1.gz"
  dependencies = output_of("dpkg-deb", "--field", "rvm.deb", "Depends").chomp
  assert_match(/libgmp10.*libonig5.*gcc \| clang, ruby/, dependencies)
  output_of("dpkg-checkbuilddeps", "-d", dependencies, write_file("control", "Source: rvm\n"))
end
