# Parses settings with toml-rb, on Citrus (Debian: ruby-toml-rb). An argument sets the repetitions.
require "toml-rb"

source = Array.new(10) do |index|
  <<~TOML
    [servers.node#{index}]
    name = "node #{index}" # shown to operators
    ports = [#{8000 + index}, #{9000 + index}]
    weight = #{index}.5
    limits = { soft = #{index}, hard = true }
  TOML
end.join("\n")

settings = nil
Integer(ARGV[0] || 460).times { settings = TomlRB.parse(source) }
puts(settings["servers"].sum { |_, server| server["ports"].sum + server["weight"] })
