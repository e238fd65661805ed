# Serves a tool library's JSON API with sessions and calls it through Rack (Debian: ruby-sinatra ruby-sequel ruby-sqlite3 ruby-rack-test). An argument sets the repetitions.
ENV["APP_ENV"] = "production"
%w[json digest sinatra/base sequel rack/test].each { |name| require name }

DB = Sequel.sqlite
Sequel.extension :migration
Sequel.migration do
  change do
    create_table(:members) { primary_key :id; String :name, unique: true; String :pin_digest; TrueClass :keeper, default: false }
    create_table(:tools) { primary_key :id; String :name, null: false; String :shelf, index: true; Integer :deposit }
    create_table(:loans) { primary_key :id; foreign_key :member_id, :members; foreign_key :tool_id, :tools; Date :due_on; Date :back_on }
  end
end.apply(DB, :up)
%i[validation_helpers json_serializer dirty].each { |name| Sequel::Model.plugin name }
TODAY = Date.new(2031, 4, 10)

class Member < Sequel::Model
  one_to_many :loans, order: :id
  def pin=(pin)
    self.pin_digest = Digest::SHA256.hexdigest(pin)
  end
  def self.sign_in(name, pin) = first(name: name.to_s, pin_digest: Digest::SHA256.hexdigest(pin.to_s))
end

class Tool < Sequel::Model
  one_to_many :loans
  dataset_module { def available = exclude(id: Loan.outstanding.select(:tool_id)) }
  def validate
    super
    validates_presence :name
    validates_unique :name
    validates_format(/\A[A-D]\d\z/, :shelf)
    validates_operator :>=, 0, :deposit
  end
end

class Loan < Sequel::Model
  many_to_one :member
  many_to_one :tool
  dataset_module { where :outstanding, back_on: nil }
  def fine = [((back_on || TODAY) - due_on).to_i, 0].max * 25
  def summary = { tool: tool.name, due: due_on.iso8601, fine: fine }
end

class Library < Sinatra::Base
  set sessions: { key: "library" }, session_secret: "workbench" * 8, raise_errors: false, dump_errors: false
  set(:role) { |role| condition { reply(member ? 403 : 401, error: "needs a #{role}") unless member && (role == :member || member.keeper) } }
  helpers do
    def member = @member ||= session[:member] && Member[session[:member]]
    def input = @input ||= JSON.parse(request.body.tap(&:rewind).read)
    def reply(code, value) = halt(code, JSON.generate(value))
    def tool = Tool.with_pk!(params[:id].to_i)
  end
  before { content_type :json }
  after { headers "X-Calls" => (session[:calls] = session[:calls].to_i + 1).to_s }
  error(JSON::ParserError) { reply 400, error: "unreadable body" }
  error(Sequel::NoMatchingRow) { reply 404, error: "no such record" }
  error(Sinatra::NotFound) { reply 404, error: "no such route" }
  error(Sequel::ValidationFailed) { |failure| reply 422, errors: failure.errors.full_messages }

  post "/session" do
    found = Member.sign_in(*input.values_at("name", "pin")) or reply 401, error: "wrong name or pin"
    session[:member] = found.id
    found.to_json(only: %i[name keeper])
  end
  delete("/session") { session.delete(:member) && 204 }
  get "/tools" do
    tools = Tool.available.order(Sequel.desc(:deposit), :name)
    tools = tools.where(Sequel.ilike(:name, "%#{params[:q]}%")) if params[:q]
    tools.limit(params.fetch(:limit, 30).to_i).to_json(except: :id)
  end
  get "/tools/:id" do
    etag Digest::MD5.hexdigest(text = tool.to_json)
    text
  end
  post("/tools", role: :keeper) { [201, Tool.new.set_fields(input, %w[name shelf deposit]).save.to_json(except: :id)] }
  patch "/tools/:id", role: :keeper do
    reply 200, changed: tool.update_fields(input, %w[shelf deposit], missing: :skip).previous_changes
  end
  post "/tools/:id/loan", role: :member do
    reply 409, error: "already out" if tool.loans_dataset.outstanding.any?
    reply 201, member.add_loan(tool: tool, due_on: TODAY + input.fetch("days", 7)).summary
  end
  delete("/tools/:id/loan", role: :member) { reply 200, member.loans_dataset.outstanding.first!(tool: tool).update(back_on: TODAY).summary }
  get("/me/loans", role: :member) { reply 200, member.loans_dataset.outstanding.eager(:tool).all.map(&:summary) }
  get %r{/shelves/([A-D])} do |letter|
    rows = Tool.where(Sequel.like(:shelf, "#{letter}%")).group_and_count(:shelf).select_append { sum(deposit).as(:deposits) }
    reply 200, rows.order(:shelf).naked.all
  end
end

%w[Marit Jonas Søren].each_with_index { |name, i| Member.create(name: name, pin: "10#{i}7", keeper: i.zero?) }
%w[small long heavy cordless brass].product(%w[saw drill plane clamp level rasp chisel jack]).each_with_index do |words, i|
  tool = Tool.create(name: words.join(" "), shelf: "#{"ABCD"[i % 4]}#{i % 3}", deposit: i * 37 % 20 * 50)
  Loan.create(tool: tool, member_id: i % 3 + 1, due_on: TODAY + i - 12) if i % 5 == 0
end

def afternoon
  client, log = Rack::Test::Session.new(Library), []
  call = lambda do |verb, path, body = nil, env = {}|
    text = body.is_a?(Hash) ? JSON.generate(body) : body
    reply = client.request(path, env.merge(method: verb, input: text, "CONTENT_TYPE" => "application/json"))
    shown = reply.body.size > 300 ? "#{JSON.parse(reply.body).size} rows #{Digest::MD5.hexdigest(reply.body)}" : reply.body
    log << "#{reply["X-Calls"]} #{verb} #{path} #{reply.status} #{shown}".strip
    reply
  end
  %w[/tools /tools?q=DRILL&limit=3 /shelves/B /shelves/Z /tools/99 /me/loans].each { |path| call.("GET", path) }
  call.("GET", "/tools/2", nil, "HTTP_IF_NONE_MATCH" => call.("GET", "/tools/2")["ETag"])
  ["{name:", { name: "Søren", pin: "0" }, { name: "Søren", pin: "1027" }].each { |body| call.("POST", "/session", body) }
  [2, 2, 1].each { |id| call.("POST", "/tools/#{id}/loan", { days: 21 }) }
  [6, 1].each { |id| call.("DELETE", "/tools/#{id}/loan") }
  call.("GET", "/me/loans")
  call.("POST", "/tools", { name: "awl" })
  call.("POST", "/session", { name: "Marit", pin: "1007" })
  call.("POST", "/tools", { name: "long saw", shelf: "Z9", deposit: -1 })
  call.("POST", "/tools", { name: "spoke shave", shelf: "B2", deposit: "450" })
  call.("PATCH", "/tools/3", { shelf: "B0", deposit: 5, name: "ignored" })
  [%w[GET /shelves/B], %w[DELETE /session], %w[GET /me/loans]].each { |verb, path| call.(verb, path) }
  log
end
log = nil
Integer(ARGV[0] || 430).times { DB.transaction(rollback: :always, auto_savepoint: true) { log = afternoon } }
puts log
