inherit_from: ../../../.rubocop.yml

# Core methods give the values that CRuby's do, even `initialize` and writers, and they set up their own state.
Lint/MissingSuper:
  Enabled: false
Lint/ReturnInVoidContext:
  Enabled: false
Lint/Void:
  Enabled: false
