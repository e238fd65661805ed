# StringScanner.
require "strscan"

def operation_on_scanner(name, accented: false)
  operation_on_prose(name, accented: accented) do |text|
    scanner = StringScanner.new(text)
    steps = 0
    steps += 1 while !scanner.eos? && yield(scanner)
    steps
  end
end

operation_on_scanner("StringScanner#scan") { |scanner| scanner.scan(/\d+/) || scanner.scan(/\w+/) || scanner.skip(/\s+/) }
operation_on_scanner("StringScanner#scan in UTF-8", accented: true) { |scanner| scanner.scan(/[[:alpha:]]+|\s/) }
operation_on_scanner("StringScanner#scan with a String") { |scanner| scanner.scan("r") || scanner.getch }
operation_on_scanner("StringScanner#scan_until") { |scanner| scanner.scan_until(/\s/) }
operation_on_scanner("StringScanner#[]") { |scanner| scanner.skip(/(\w+)\s/) && scanner[1] }
operation_on_scanner("StringScanner#captures") { |scanner| scanner.skip(/(\w+)(\s)/) && scanner.captures }
operation_on_scanner("StringScanner#peek") { |scanner| scanner.peek(2) && scanner.scan_byte }
operation_on_words("StringScanner.new") { |word| StringScanner.new(word).check(/\w/) }
