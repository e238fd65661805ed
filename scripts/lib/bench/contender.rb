# One way of running a Ruby script.

require_relative "../project"
require_relative "../subprocess"
require_relative "table"

module Bench
  # `store` is nil, or says whether rvm's code store starts :empty, :warm or :trained.
  Contender = Struct.new(:name, :command, :store) do
    def rvm? = name.start_with?("rvm")

    def self.all(rvm, rubies, wanted)
      contenders = rubies.each_with_index.flat_map { |ruby, index| of_ruby(ruby, index.zero? ? "" : "-#{index + 1}") }
      contenders += [new("rvm", [rvm]), new("rvm-gcc", [rvm, "-j"], :empty), new("rvm-clang", [rvm, "-j:l"], :empty),
                     new("rvm-warm", [rvm, "-j"], :warm), new("rvm-trained", [rvm, "-j"], :trained)]
      return contenders unless wanted

      wanted.map { |name| contenders.find { _1.name == name } or raise Error, "#{name} is not available" }
    end

    def self.of_ruby(ruby, suffix)
      jits = %w[yjit zjit mjit].select do |jit|
        Subprocess.run([ruby, "--#{jit}", "-e", "exit RubyVM::#{jit.upcase}.enabled?"], timeout: 60).success?
      end
      [new("ruby#{suffix}", [ruby]), *jits.map { new("#{_1}#{suffix}", [ruby, "--#{_1}"]) }]
    end
  end
end
