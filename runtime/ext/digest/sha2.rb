# The digest library has every algorithm from the start.
require "digest"
