# A new application's Gemfile and .ruby-version name the installed Ruby, which is the one that Bundler checks them against.

RVM::Identity.lend_to(Rails::Generators::AppBase)
