# Escaping for URLs and HTML.
require "cgi/escape"
require "erb/escape"

test "URLs" do
  assert_equal ["a+%C3%A9%26~", "a%20b"], [CGI.escape("a é&~"), CGI.escapeURIComponent("a b")]
  assert_equal ["a é%zz", "a+b c"], [CGI.unescape("a+%C3%A9%zz"), CGI.unescapeURIComponent("a+b%20c")]
end

test "HTML" do
  assert_equal "&lt;a&gt; &amp; &quot;é&#39;", CGI.escapeHTML("<a> & \"é'")
  assert_equal "<é A&bad;&#;", CGI.unescapeHTML("&lt;&#233; &#x41;&bad;&#;")
  assert_equal "<b>&lt;a&gt;", CGI.escapeElement("<b><a>", "a")
  assert_equal "&lt;".encode("UTF-16LE"), CGI.escapeHTML("<".encode("UTF-16LE"))
  assert_equal ["&lt;", "1", ""], ([:<, 1, nil].map { |value| ERB::Escape.html_escape(value) })
end
