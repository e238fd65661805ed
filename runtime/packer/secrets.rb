# The files that no pattern may bring into an executable, since anyone who has that can read them.

module RVM
  module Packer
    module Secrets
      FOLDERS = %w[.git .hg .svn .bzr .jj CVS _darcs .ssh .gnupg .aws .azure .kube .docker .bundle .gem].freeze
      NAMES = [
        /\A\.env(rc)?(\.|\z)|\.env\z/,
        /\.(key|p12|pfx|jks|keystore|kdbx|ppk)\z/,
        /\Aid_(rsa|dsa|ecdsa|ed25519)(_sk)?\z/,
        /\A\.(netrc|npmrc|pypirc|pgpass|htpasswd|my\.cnf|git|git-credentials)\z/
      ].freeze
      # A source file of such a name is the code that deals with them.
      WORDS = /(\A|[._-])(credentials|secrets?)(\.|\z)/
      PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----/

      class << self
        def folder?(name) = FOLDERS.include?(name)

        # `name` is its path within the project. A link is as secret as what it leads to.
        def file?(path, name)
          real = Packer.real(path)
          target = real == File.expand_path(path) ? name : Packer.shown(real)
          named?(name) || named?(target) || File.binread(path).match?(PRIVATE_KEY)
        end

        def named?(path)
          *folders, name = path.scrub.split("/")
          return true if folders.any? { folder?(_1) } || NAMES.any? { _1.match?(name.downcase) }

          !name.end_with?(".rb") && [*folders, name].any? { WORDS.match?(_1.downcase) }
        end
      end
    end
  end
end
