# Writes and reads a table with the csv gem. An argument sets the repetitions.
require "csv"

def totals
  text = CSV.generate do |csv|
    csv << %w[region item units]
    200.times { |index| csv << ["region #{index % 5}", "bolt, \"M#{index % 12}\"", index * 3] }
  end
  rows = CSV.parse(text, headers: true, converters: :integer)
  rows.group_by { _1["region"] }.map { |region, group| [region, group.sum { _1["units"] }] }
end

result = nil
Integer(ARGV[0] || 2000).times { result = totals }
puts(result.map { _1.join(": ") })
