# Older versions of optparse make a Regexp argument with a form of Regexp.new that no longer exists.

if defined?(OptionParser::DefaultList) && RVM::Installation.old?
  options = { "i" => Regexp::IGNORECASE, "m" => Regexp::MULTILINE, "x" => Regexp::EXTENDED, "n" => Regexp::NOENCODING }
  pattern, = OptionParser::DefaultList.atype[Regexp]
  OptionParser.accept(Regexp, pattern) do |whole, source, flags|
    Regexp.new(source || whole, flags.to_s.chars.uniq.sum { |flag| options.fetch(flag, 0) })
  end
end
