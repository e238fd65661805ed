# For the tests that watch the JIT from outside.

# Code is compiled at its fifth call or iteration, before the program goes on.
EAGER = %w[-j:wait -j:threshold=5].freeze

# Runs a script that has to succeed.
def succeeding(*options, **keywords)
  result = rvm(*options, **keywords)
  assert result.success?, "#{result.ending}\n#{result.stderr}"
  result
end

# What -j:p printed about one method, block or loop.
ProfileRow = Struct.new(:interpreted, :compiled, :versions, :exits, :name)

def profile_of(result)
  result.stderr.scan(/^ *(\d+) +(\d+) +(\d+) +(\d+)  (.*) \(.*\)$/).map do |*counts, name|
    ProfileRow.new(*counts.map(&:to_i), name)
  end
end

def row_of(result, name) = profile_of(result).find { |row| row.name == name } || ProfileRow.new(0, 0, 0, 0, name)

# Checks what a script prints, and that the code with each of these names ran compiled.
def assert_compiled_run(expected, script, options: EAGER, names: ["Object#hot"])
  result = succeeding(*options, "-j:p", script: script)
  assert_equal expected, result.stdout.chomp
  names.each { |name| assert row_of(result, name).compiled.positive?, "#{name} never ran compiled\n#{result.stderr}" }
  result
end
