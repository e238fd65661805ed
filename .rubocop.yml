# Only the Lint cops run: they find mistakes, where the others enforce taste.
AllCops:
  DisabledByDefault: true
  NewCops: disable
  SuggestExtensions: false
  TargetRubyVersion: 3.2 # The newest that Debian 12's RuboCop parses.
  Exclude:
    - 'build*/**/*'
    - 'test/programs/**/*' # They do on purpose what the cops warn of, in the newest syntax.
    # Tests of syntax that this RuboCop cannot parse. A few lines of it go through `eval` of a heredoc instead.
    - 'test/**/*_new_syntax_test.rb'

Lint:
  Enabled: true
