# Reading and writing JSON.
require "json"

def records(count)
  words(count).zip(numbers(count)).map do |name, id|
    { "id" => id, "name" => name, "price" => id / 8.0, "tags" => [name, "new"], "sold" => id.even?, "note" => nil }
  end
end

documents = {
  "records" => ->(size) { records(size) },
  "integers" => ->(size) { numbers(size) },
  "floats" => ->(size) { numbers(size).map { |number| number / 100.0 } },
  "texts" => ->(size) { prose(size).tr("e", "é").lines }
}

documents.each do |kind, document|
  operation "JSON.parse of #{kind}" do |size|
    text = JSON.generate(document.call(size))
    -> { JSON.parse(text).size }
  end

  operation "JSON.generate of #{kind}" do |size|
    value = document.call(size)
    -> { JSON.generate(value) }
  end
end

operation "JSON.parse with symbolize_names" do |size|
  text = JSON.pretty_generate(records(size))
  -> { JSON.parse(text, symbolize_names: true).size }
end

operation "JSON.pretty_generate" do |size|
  value = records(size)
  -> { JSON.pretty_generate(value) }
end

operation_on_words("JSON.parse of messages", '{"type":"%s","id":7}') { |text| JSON.parse(text).size }
operation_on_words("JSON.dump of messages") { |word| JSON.dump({ type: word, id: 7 }) }
operation_on_words("JSON.pretty_generate of messages") { |word| JSON.pretty_generate({ type: word, id: 7 }) }
operation_on_words("Hash#to_json") { |word| { type: word, id: 7 }.to_json }
