# Escaping text for HTML and URLs.
require "cgi/escape"
require "erb/escape"

operation_on_words("CGI.escapeHTML", "<b>%s & co</b>") { |text| CGI.escapeHTML(text) }
operation_on_words("CGI.unescapeHTML", "&lt;%s&#62;") { |text| CGI.unescapeHTML(text) }
operation_on_words("CGI.escape", "%s/é ?") { |text| CGI.escape(text) }
operation_on_words("CGI.unescape", "%s%2F+x") { |text| CGI.unescape(text) }
operation_on_words("ERB::Escape.html_escape") { |word| ERB::Escape.html_escape(word) }
operation_on_prose("CGI.escapeHTML of a text") { |text| CGI.escapeHTML(text) }
operation_on_prose("CGI.escapeURIComponent of a text") { |text| CGI.escapeURIComponent(text) }
