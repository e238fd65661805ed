# Escaping and unescaping for URLs and HTML.
class CGI
  module Escape
    def escape(text) = Primitive.escape_url(text, true)
    def escapeURIComponent(text) = Primitive.escape_url(text, false)
    def unescape(text, encoding = Escape.charset) = Primitive.unescape_url(text, encoding, true)
    def unescapeURIComponent(text, encoding = Escape.charset) = Primitive.unescape_url(text, encoding, false)
    def escapeHTML(text) = Primitive.escape_html(text)
    def unescapeHTML(text) = Primitive.unescape_html(text)

    def escapeElement(text, *elements)
      return text if elements.flatten.empty?

      text.gsub(%r{</?(?:#{elements.join("|")})\b[^<>]*+>?}im) { |tag| escapeHTML(tag) }
    end

    def unescapeElement(text, *elements)
      return text if elements.flatten.empty?

      text.gsub(%r{&lt;/?(?:#{elements.join("|")})\b(?:(?!&[gl]t;).)*+(?:&gt;)?}im) { |tag| unescapeHTML(tag) }
    end

    alias escape_uri_component escapeURIComponent
    alias unescape_uri_component unescapeURIComponent
    alias escape_html escapeHTML
    alias h escapeHTML
    alias unescape_html unescapeHTML
    alias escape_element escapeElement
    alias unescape_element unescapeElement

    def self.charset = CGI.class_variable_get(:@@accept_charset)
  end

  @@accept_charset = Encoding::UTF_8 unless class_variable_defined?(:@@accept_charset)

  include Escape
  extend Escape
end
