# Lays out a Rails blog, migrates it and browses it through Rack (Debian: ruby-railties ruby-activerecord ruby-actionpack ruby-actionview ruby-sqlite3). An argument sets the repetitions.
# With --serve, it serves the blog on Puma instead (Debian: puma), and prints the address of its front page.
ENV["RAILS_ENV"] = "production"
SERVES = ARGV[0] == "--serve"
%w[logger tmpdir fileutils digest rails active_record/railtie action_controller/railtie action_view/railtie rack/test].each { |name| require name }
ROOT = File.realpath(Dir.mktmpdir("blog"))
at_exit { FileUtils.remove_entry(ROOT) }
DATA.read.split(/^@@ (.+)\n/).drop(1).each_slice(2) do |name, text|
  FileUtils.mkdir_p(File.dirname(path = File.join(ROOT, name)))
  File.write(path, text)
end
class Blog < Rails::Application
  config.root = ROOT
  config.load_defaults 6.1
  config.cache_classes = config.eager_load = true
  config.secret_key_base = "harbour" * 12
  config.logger = Logger.new(File::NULL, level: :info)
  config.log_level = :info
  config.session_store :cookie_store, key: "_blog"
end
ENV["DATABASE_URL"] = "sqlite3:#{ROOT}/blog.sqlite3" if SERVES # Each thread has a connection of its own.
Rails.application.initialize!
ActiveRecord::Migration.suppress_messages { ActiveRecord::MigrationContext.new("#{ROOT}/db/migrate", ActiveRecord::SchemaMigration).migrate }
WORDS = %w[tide rope lantern gull ferry anchor fog pier net salt compass].freeze
authors = %w[Ines Tomás Wren].map { |name| Author.create!(name: name) }
24.times do |i|
  post = authors[i % 3].posts.create!(title: "#{WORDS[i % 11]} & #{WORDS[i * 3 % 7]} #{i}", published_on: (Date.new(2031, 1, 4) + i * 5 unless i % 6 == 5),
                                      body: Array.new(3) { |n| WORDS.rotate(i + n).first(6 + n).join(" ") + "." }.join("\n\n"))
  (i % 4).times { |n| post.comments.create!(name: "reader #{n}", text: "More <b>#{WORDS[n]}</b><script>x()</script> please") }
end

if SERVES
  %w[puma puma/server].each { |name| require name }
  server = Puma::Server.new(Rails.application, Puma::Events.stdio, min_threads: 4, max_threads: 4)
  puts "http://127.0.0.1:#{server.add_tcp_listener("127.0.0.1", 0).addr[1]}/"
  $stdout.flush
  server.run.join
  exit
end

def browse
  client, log = Rack::Test::Session.new(Rails.application), []
  token = nil
  visit = lambda do |verb, path, params = {}, whole: false|
    reply = client.public_send(verb, path, verb == :get || !token ? params : params.merge(authenticity_token: token))
    token = reply.body[/name="csrf-token" content="(.+?)"/, 1] || token
    page = reply.body.gsub(/(csrf-token" content|authenticity_token" value)="[^"]+"/, '\1="-"')
    log << ["#{verb.upcase} #{path} #{reply.status}", reply.location || "#{page.bytesize} bytes #{Digest::MD5.hexdigest(page)[0, 8]}"].join(" ")
    log.concat(whole ? [page] : page.scan(/class="(?:flash|error)">(.+?)</).map { |(note)| "  #{note}" })
  end
  visit.(:post, "/session", { name: "Wren" })
  ["/", "/posts?page=2", "/posts?q=fog", "/posts/no-such-post", "/posts/new"].each { |path| visit.(:get, path) }
  visit.(:post, "/session", { name: "Wren" })
  visit.(:get, "/posts/new")
  visit.(:post, "/posts", { post: { title: "Hm", body: "" } })
  visit.(:post, "/posts", { post: { title: "  night crossing ", body: "We left at dusk.\n\nNobody <slept>.", published_on: "2031-08-09" } })
  visit.(:post, "/posts/night-crossing/comments", { comment: { name: "Oda", text: "So <em>cold</em><iframe></iframe>" } })
  visit.(:get, "/posts/night-crossing", whole: true)
  visit.(:patch, "/posts/night-crossing", { post: { body: "Everybody slept.", author_id: 1 } })
  visit.(:get, "/posts.json?q=night", whole: true)
  visit.(:delete, "/posts/night-crossing")
  visit.(:get, "/posts?page=3", whole: true)
  Post.published.limit(4).each { |post| visit.(:get, "/posts/#{post.slug}") }
  log << "#{Post.count} posts, #{Comment.count} comments, #{Post.joins(:author).group("authors.name").sum(:comments_count).sort.join(" ")}"
end
log = nil
Integer(ARGV[0] || 110).times { log = browse }
puts log
__END__
@@ config/database.yml
production: { adapter: sqlite3, database: ":memory:" }
@@ config/routes.rb
Rails.application.routes.draw do
  root "posts#index"
  resource :session, only: :create
  resources(:posts, param: :slug, except: :edit) { resources :comments, only: :create }
end
@@ db/migrate/20310101000000_create_blog.rb
class CreateBlog < ActiveRecord::Migration[6.1]
  def change
    create_table(:authors) { |t| t.string :name, null: false }
    create_table(:posts) { |t| t.references :author, foreign_key: true; t.string :title, :slug; t.text :body; t.date :published_on; t.timestamps }
    create_table(:comments) { |t| t.references :post, foreign_key: true; t.string :name, :text }
    add_column :posts, :comments_count, :integer, default: 0
    add_index :posts, :slug, unique: true
  end
end
@@ app/models/author.rb
class Author < ActiveRecord::Base
  has_many :posts
end
@@ app/models/post.rb
class Post < ActiveRecord::Base
  belongs_to :author
  has_many :comments, -> { order(:id) }, dependent: :destroy
  validates :title, length: { minimum: 4 }
  validates :body, presence: true
  validates :slug, uniqueness: true
  before_validation(on: :create) { self.title = title.squish.upcase_first; self.slug = title.parameterize }
  scope :published, -> { where.not(published_on: nil).order(published_on: :desc) }
  scope :matching, ->(word) { where("title LIKE ?", "%#{sanitize_sql_like(word)}%") if word.present? }
  def to_param = slug
end
@@ app/models/comment.rb
class Comment < ActiveRecord::Base
  belongs_to :post, counter_cache: true
  validates :name, :text, presence: true
end
@@ app/controllers/application_controller.rb
class ApplicationController < ActionController::Base
  rescue_from(ActiveRecord::RecordNotFound) { render html: "Nothing here", layout: true, status: :not_found }
  rescue_from(ActionController::InvalidAuthenticityToken) { head :forbidden }
  helper_method :current_author
  private def current_author = @current_author ||= Author.find_by(id: session[:author_id])
end
@@ app/controllers/sessions_controller.rb
class SessionsController < ApplicationController
  def create
    session[:author_id] = Author.find_by!(name: params[:name]).id
    cookies.signed[:theme] = "dusk"
    redirect_to root_path, notice: "Welcome back, #{current_author.name}"
  end
end
@@ app/controllers/comments_controller.rb
class CommentsController < ApplicationController
  def create = redirect_to(Post.find_by!(slug: params[:post_slug]).comments.create!(params.require(:comment).permit(:name, :text)).post)
end
@@ app/controllers/posts_controller.rb
class PostsController < ApplicationController
  before_action(except: %i[index show]) { redirect_to root_path, notice: "Sign in first" unless current_author }
  before_action(only: %i[show update destroy]) { @post = Post.find_by!(slug: params[:slug]) }
  def index
    @posts = Post.published.matching(params[:q]).includes(:author).limit(8).offset((params.fetch(:page, 1).to_i - 1) * 8)
    respond_to do |format|
      format.html
      format.json { render json: @posts.as_json(except: %i[id created_at updated_at], include: { author: { only: :name } }) }
    end
  end
  def new = @post = Post.new
  def create = (@post = current_author.posts.build(fields)).save ? redirect_to(@post) : render(:new, status: :unprocessable_entity)
  def update = @post.update!(fields) && redirect_to(@post)
  def destroy = @post.destroy! && redirect_to(posts_path, notice: "Removed #{@post.title}")
  private def fields = params.require(:post).permit(:title, :body, :published_on)
end
@@ app/helpers/posts_helper.rb
module PostsHelper
  def byline(post) = tag.small("#{post.author.name}, #{l post.published_on, format: :long}, #{pluralize post.comments_count, "comment"}")
end
@@ app/views/layouts/application.html.erb
<html><head><title><%= content_for(:title) || "Harbour notes" %></title><%= csrf_meta_tags %></head>
<body class="<%= cookies.signed[:theme] || "day" %>"><nav><%= link_to "Home", root_path %> <%= current_author&.name || "guest" %></nav>
<% if notice %><p class="flash"><%= notice %></p><% end %>
<%= yield %></body></html>
@@ app/views/posts/index.html.erb
<%= render(@posts) || "No posts" %>
@@ app/views/posts/_post.html.erb
<article><%= link_to post.title, post %> <%= byline post %> <%= truncate post.body, length: 30, separator: " " %></article>
@@ app/views/posts/show.html.erb
<% content_for :title, @post.title %><%= byline @post %>
<%= simple_format h(@post.body) %>
<%= render @post.comments %>
<%= form_with model: [@post, Comment.new] do |f| %><%= f.text_field :name %><%= f.text_area :text %><%= f.submit %><% end %>
@@ app/views/comments/_comment.html.erb
<blockquote><%= comment.name.titleize %>: <%= sanitize comment.text, tags: %w[b em] %></blockquote>
@@ app/views/posts/new.html.erb
<% @post.errors.full_messages.each do |message| %><p class="error"><%= message %></p><% end %>
<%= form_with model: @post do |f| %><%= f.label :title %><%= f.text_field :title %><%= f.text_area :body %><%= f.date_field :published_on %><% end %>
