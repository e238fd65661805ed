# The harness is ordinary code, so it has none of the exemptions that the tests have.
inherit_from: ../../.rubocop.yml
