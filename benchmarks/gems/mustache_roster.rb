# Renders nested sections with Mustache (Debian: ruby-mustache). An argument repeats the work.
require "mustache"
SOURCE = "{{#teams}}{{name}}:{{#members}} {{id}}{{#lead}}*{{/lead}}{{/members}}{{^members}} nobody{{/members}} {{{note}}} {{note}}\n{{/teams}}"
teams = Array.new(16) { |t| { name: "team #{t}", note: "a&b<#{t}>", members: Array.new(t % 5) { |m| { id: t * 10 + m, lead: m.zero? } } } }
page = nil
Integer(ARGV[0] || 1700).times { page = Mustache.render(SOURCE, teams: teams) }
puts page
