# Trains on one version of a generated project, and runs a changed one on that store.

require_relative "comparison"
require_relative "variations"

module Differential
  class StaleRecords < Comparison
    # Training takes far longer than a run, so this many seeds change one trained project.
    SEEDS_PER_TRAINING = 10
    HOT_METHODS = 24
    MOST_CHANGES = 4
    CHOICES = Variations::PARTS.values.reduce(:merge)
                               .merge(order: Variations::LOAD_ORDERS, gem: Variations::GEM.keys).freeze

    # What went wrong, or nil. The project is left in `folder`.
    def check(seed)
      uses, choices = original(seed / SEEDS_PER_TRAINING)
      problem = train(uses, choices) and return problem

      write_project(uses, changed(choices, Random.new(seed)))
      actual = launch(@rvm, "-j:v=2", "-j:store=#{@folder}/changed")
      oracles = [@rvm, (Project.executable(Project::CRUBY) if Project::CRUBY)].compact
      oracles.filter_map { difference(launch(_1), actual) }.first ||
        ("no record was tried" unless actual.stderr.match?(/from the store|refused a record/))
    end

    def folder = File.join(@folder, "project")

    private

    def original(number)
      random = Random.new(number)
      choices = CHOICES.transform_values { |versions| random.rand(6).zero? ? versions.sample(random: random) : versions[0] }
      [Variations::USES.sample(HOT_METHODS, random: random), choices]
    end

    def changed(choices, random)
      parts = CHOICES.keys.select { CHOICES[_1].size > 1 }.sample(random.rand(1..MOST_CHANGES), random: random)
      choices.merge(parts.to_h { [_1, (CHOICES[_1] - [choices[_1]]).sample(random: random)] })
    end

    # Each run gets a copy of the store, so that a seed does not depend on those before it.
    def train(uses, choices)
      unless @trained == [uses, choices]
        FileUtils.rm_rf("#{@folder}/trained")
        write_project(uses, choices)
        problem = difference(launch(@rvm), launch(@rvm, "-j:train", "-j:store=#{@folder}/trained")) and return problem
        @trained = [uses, choices]
      end
      FileUtils.rm_rf("#{@folder}/changed")
      FileUtils.cp_r("#{@folder}/trained", "#{@folder}/changed")
      nil
    end

    def launch(*command)
      Subprocess.run([*command, "-W0", "main.rb"], timeout: TIMEOUT, env: Project::NEUTRAL_ENV, chdir: folder)
    end

    def write_project(uses, choices)
      FileUtils.rm_rf(folder)
      files = Variations::PARTS.transform_values { |parts| choices.values_at(*parts.keys) }
      files["main"] = [*requires(choices), *files["main"], *work(uses)]
      files["gauge-#{choices[:gem]}/gauge"] = ["module Gauge; #{Variations::GEM[choices[:gem]]}; end"]
      files.each do |name, lines|
        FileUtils.mkdir_p(File.dirname(path = "#{folder}/#{name}.rb"))
        File.write(path, lines.join("\n"))
      end
    end

    def requires(choices)
      ["$LOAD_PATH.unshift('.', *Dir['gauge-*'])", *["gauge", *choices[:order]].map { "require '#{_1}'" }]
    end

    def work(uses)
      ["module Work", *uses.each_with_index.map { |use, index| "def self.use#{index}(n, point) = (#{use})" }, "end", <<~RUBY]
        #{uses.size}.times do |index|
          point = Point.new(3, 4)
          results = Array.new(150) do |n|
            Work.public_send(:"use\#{index}", n % 11, point)
          rescue StandardError => e
            e.class
          end
          p results
        end
      RUBY
    end
  end
end
