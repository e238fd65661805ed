# `gem env` describes the Ruby that gems are installed for, which alone knows the day of its release.

command = Gem::Commands::EnvironmentCommand
RVM::Identity.lend_to(command)
question = [{ "RVM_EXEC" => "" }, Gem.ruby.delete('"'), "--disable=gems,rubyopt", "-e", "print RUBY_RELEASE_DATE"]
command.const_set(:RUBY_RELEASE_DATE, IO.popen(question, &:read)) if File.executable?(question[1])
