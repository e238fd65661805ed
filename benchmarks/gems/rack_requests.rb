# Sends in-process requests through Rack middleware (Debian: ruby-rack). An argument repeats the work.
require "rack"
app = Rack::Builder.app do
  use Rack::Lint
  use Rack::ETag
  map("/echo") { run ->(env) { [200, { "Content-Type" => "text/plain" }, [Rack::Request.new(env).params.to_a.flatten.join(",")]] } }
  run ->(_env) { [404, { "Content-Type" => "text/plain" }, ["missing"]] }
end
client = Rack::MockRequest.new(app)
replies = nil
Integer(ARGV[0] || 3200).times do
  replies = Array.new(16) { |i| i % 4 == 3 ? client.get("/other/#{i}") : client.post("/echo?n[]=#{i}&n[]=%C3%A9", params: { "text" => "x y#{i}" }) }
end
replies.each { |reply| puts "#{reply.status} #{reply.body} #{reply["ETag"]}" }
