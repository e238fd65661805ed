# The entries of the user and group databases.
module Etc
  VERSION = "1.4.6".freeze
  Passwd = Struct.new(:name, :passwd, :uid, :gid, :gecos, :dir, :shell)
  Group = Struct.new(:name, :passwd, :gid, :mem)

  { Passwd => :passwd, Group => :group }.each do |entries, reader|
    entries.extend(Enumerable)
    entries.define_singleton_method(:each) do |&block|
      return to_enum(:each) unless block

      Etc.public_send(reader, &block)
      self
    end
  end

  module Entries
    @running = {}

    def self.missing(kind, key) = raise(ArgumentError, "can't find #{kind} for #{key}")

    # The C library has one position in each database, so walks cannot nest.
    def self.walk(database, start, step, finish)
      raise "parallel #{database} iteration" if @running[database]

      begin
        @running[database] = true
        Etc.public_send(start)
        while (entry = Etc.public_send(step))
          yield entry
        end
      ensure
        @running[database] = false
        Etc.public_send(finish)
      end
    end
  end
  private_constant :Entries

  module_function

  def getpwuid(id = Process.uid) = Passwd.new(*Primitive.user_with_id(id) || Entries.missing("user", id))
  def getpwnam(name) = Passwd.new(*Primitive.user_named(name) || Entries.missing("user", name))
  def getgrgid(id = Process.gid) = Group.new(*Primitive.group_with_id(id) || Entries.missing("group", id))
  def getgrnam(name) = Group.new(*Primitive.group_named(name) || Entries.missing("group", name))
  def getpwent = Primitive.next_user&.then { |fields| Passwd.new(*fields) }
  def getgrent = Primitive.next_group&.then { |fields| Group.new(*fields) }
  def passwd(&block) = block ? Entries.walk(:passwd, :setpwent, :getpwent, :endpwent, &block) : Etc.getpwent
  def group(&block) = block ? Entries.walk(:group, :setgrent, :getgrent, :endgrent, &block) : Etc.getgrent
  def sysconfdir = RbConfig::CONFIG.fetch("sysconfdir", "/etc").dup
  def systmpdir = +"/tmp"
end
