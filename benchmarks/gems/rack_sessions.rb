# Passes requests with queries and cookies through Rack (Debian: ruby-rack). An argument sets the repetitions.
require "rack"

counter = lambda do |env|
  request = Rack::Request.new(env)
  response = Rack::Response.new
  response.set_cookie("visits", value: (request.cookies["visits"].to_i + 1).to_s, path: "/")
  response.write(Rack::Utils.build_nested_query(request.params))
  response.finish
end
browser = Rack::MockRequest.new(Rack::Head.new(Rack::ConditionalGet.new(Rack::ContentLength.new(counter))))

pages = nil
Integer(ARGV[0] || 4200).times do
  pages = Array.new(20) do |visit|
    browser.get("/shelf?sort[by]=title&sort[page]=#{visit}&q=green+tea", "HTTP_COOKIE" => "visits=#{visit}; theme=dark")
  end
end
pages.each { puts "#{_1.body} #{_1["Set-Cookie"]}" }
