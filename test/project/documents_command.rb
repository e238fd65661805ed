# The documents say what the binary does.

require "shellwords"

def document(name) = File.read(File.join(Project::ROOT, "docs", name), encoding: "UTF-8")

test "the architecture page shows real dumps" do
  page = document("architecture.md")
  write_file("total.rb", page[/^```ruby\n(.*?)^```/m, 1])
  sessions = page.scan(/^```console\n\$ rvm (.*?)\n(.*?)^```/m)
  assert_equal 5, sessions.size
  sessions.each do |arguments, shown|
    assert_equal shown, rvm(*arguments.shellsplit).stdout.gsub("#{Dir.pwd}/", "")
  end
end

test "the options page names every option of the JIT" do
  names = rvm("--help").stdout.scan(/^  (?:-j:(\w), )?--jit:([\w-]+)/).map { |short, long| short || long }
  assert names.size > 20
  assert_equal [], names.reject { document("options.md").include?("`-j:#{_1}") }
end
