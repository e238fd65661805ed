# Dumping and loading objects.

operation "Marshal" do |size|
  list = words(size).zip(numbers(size))
  -> { Marshal.load(Marshal.dump(list)) }
end

class Account
  attr_reader :name

  def initialize(name, balance)
    @name = name
    @balance = balance
    @limits = { daily: balance / 3.0, kind: :card }
  end
end

def accounts(count) = words(count).zip(numbers(count)).map { |name, balance| Account.new(name, balance) }

operation "Marshal.dump of objects" do |size|
  list = accounts(size)
  -> { Marshal.dump(list) }
end

operation "Marshal.load of objects" do |size|
  bytes = Marshal.dump(accounts(size))
  -> { Marshal.load(bytes).last.name }
end

operation_on_words("Marshal of small values") { |word| Marshal.load(Marshal.dump([word, 1])) }
