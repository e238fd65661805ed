# Older versions of drb find objects with `_id2ref`, which would warn at every call of a remote method, and so for each
# of the tests that Rails runs in parallel.

if defined?(DRb::DRbIdConv) && RVM::Installation.version < "4"
  DRb::DRbIdConv.const_set(:ObjectSpace, Module.new do
    def self._id2ref(id)
      warns = Warning[:deprecated]
      Warning[:deprecated] = false
      ::ObjectSpace._id2ref(id)
    ensure
      Warning[:deprecated] = warns
    end
  end)
end
