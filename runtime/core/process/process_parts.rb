# The classes and modules under Process that few programs use.
module Process
  Tms = Struct.new(:utime, :stime, :cutime, :cstime)

  class Waiter < Thread
    singleton_class.undef_method :new

    def pid = self[:pid]
  end

  module Sys
    Primitive.define_identity_calls(self)
  end

  { UID: "uid", GID: "gid" }.each do |name, kind|
    const_set(name, Module.new).module_eval do
      define_method(:rid) { Process.public_send(kind) }
      define_method(:eid) { Process.public_send("e#{kind}") }
      define_method(:grant_privilege) { |id| id.tap { Process.public_send("e#{kind}=", id) } }
      define_method(:from_name) { |text| name == :UID ? Primitive.user_id(text) : Primitive.group_id(text) }
      define_method(:change_privilege) { |id| id.tap { Sys.public_send("setres#{kind}", id, id, id) } }
      define_method(:re_exchange) { rid.tap { Sys.public_send("setres#{kind}", eid, rid, rid) } }

      def switch
        raise Errno::EPERM if rid == eid

        earlier = eid
        grant_privilege(rid)
        return earlier unless block_given?

        begin
          yield
        ensure
          grant_privilege(earlier)
        end
      end

      def re_exchangeable? = true
      def sid_available? = true

      module_function(*instance_methods(false))
      singleton_class.alias_method :eid=, :grant_privilege
    end
  end
end
