# Highlights Ruby with Rouge (Debian: ruby-rouge). An argument sets the repetitions.
require "digest"
require "rouge"

source = <<~'RUBY' * 10
  # Keeps the last few readings.
  class Gauge < Struct.new(:name)
    LIMIT = 0x20

    def record(value, unit: :bar)
      (@readings ||= []) << value.round(2) if value =~ /\A\d+/
      puts "#{name}: #{value} #{unit}" unless @readings.size > LIMIT
    end
  end
RUBY

page = nil
Integer(ARGV[0] || 1100).times { page = Rouge::Formatters::HTML.new.format(Rouge::Lexers::Ruby.new.lex(source)) }
puts Digest::MD5.hexdigest(page)
