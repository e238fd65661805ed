# Decides which Ruby test files share a process, and so the cost of compiling the harness and the core methods.
#
# Files share one if they are in the same folder and define no name in common. A file runs alone if it reopens a
# built-in class, or says in a comment that starts with `# Isolated:` why it has to.

module TestRunner
  module Batches
    SIZE = 6
    DEFINITION = /^\s*(?:class|module) ([A-Z]\w*)|^\s*([A-Z]\w*) = |^def (\w+[?!]?)|(\$[a-z]\w*) = /

    def self.of(files)
      names = files.to_h { |file| [file, File.read(file).scrub.scan(DEFINITION).flatten.compact] }
      alone, sociable = files.partition { |file| isolated?(file, names[file]) }
      alone.map { |file| [file] } + sociable.group_by { |file| File.dirname(file) }.values.flat_map { pack(_1, names) }
    end

    def self.isolated?(file, names)
      File.read(file).scrub.match?(/^# Isolated:/) || names.grep(/\A[A-Z]/).any? { Object.const_defined?(_1) }
    end

    def self.pack(files, names)
      files.each_with_object([]) do |file, batches|
        batch = batches.find { |others| others.size < SIZE && others.none? { names[_1].intersect?(names[file]) } }
        batch ? batch << file : batches << [file]
      end
    end

    private_class_method :isolated?, :pack
  end
end
