# The flame graph in a real browser, which is Debian's `chromium`.

require "cgi"
require_relative "../../../support/profiles"

system("#{Project::ROOT}/scripts/setup", "--browser", exception: true)

# The page's body once its script has run, and then `actions`.
def drawn(actions = "")
  write_file("driven.html", "#{File.read("out.html")}<script>#{actions}</script>")
  options = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
             "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=#{Dir.pwd}/browser", "--dump-dom"]
  result = Subprocess.run(["chromium", *options, "file://#{Dir.pwd}/driven.html"], timeout: 60)
  result.stdout.force_encoding("UTF-8").gsub(%r{<script.*?</script>}m, "")
end

def boxes(page) = page.scan(%r{<button.*?width: ([\d.]+)%;[^>]*>([^<]*)</button>}).map { [CGI.unescapeHTML(_2), _1.to_f] }

test "it shows markup in a name as text, and can be zoomed and searched" do
  name = "<b>Bold</b>"
  rvm("--profile=out.html", script: <<~RUBY)
    #{busy_methods(MARKUP)}
    def `(_) = spend(0.1)
    def <=>(_) = `x`
    self <=> 1
    eval("def marked = spend(0.1)", binding, #{name.inspect}); marked
  RUBY
  page = drawn
  assert_match(%r{<title>script.rb \(process \d+\): [\d.]+ s of processor time</title>}, page)
  assert((20..60).cover?(boxes(page).assoc("Object#<=>")[1]))
  assert_equal([true, true], [MARKUP, name].map { |text| page.scan(/title="(.*?)"/).any? { CGI.unescapeHTML(_1[0]).include?(text) } })
  refute page.gsub(/title=".*?"/, "").match?(/<img|<b>/)

  click = %([...document.querySelectorAll("button")].find((box) => box.textContent === "Object#<=>").click();)
  assert_equal [100, nil], boxes(drawn(click)).to_h.values_at("Object#`", "Object#marked")
  search = %(const search = document.getElementById("search"); search.value = "<B>"; search.oninput();)
  assert_match(/class="found"[^>]*>Object#marked</, drawn(search))
end
