# BigDecimal.

require "bigdecimal"
require "bigdecimal/util"

operations "BigDecimal", ->(size) { numbers(size).map { BigDecimal(_1 + 1) / 100 } }, {
  " from a String" => ->(prices) { prices.count { BigDecimal("19.99") } },
  " from a Float" => ->(prices) { prices.count { 19.99.to_d } },
  "#+" => ->(prices) { prices.sum },
  "#*" => ->(prices) { prices.map { _1 * prices[0] } },
  "#/" => ->(prices) { prices.map { (_1 / 7).round(10) } },
  "#**" => ->(prices) { prices.map { _1**3 } },
  "#<" => ->(prices) { prices.count { _1 < 50 } },
  "#divmod" => ->(prices) { prices.map { _1.divmod(7).last } },
  "#hash" => ->(prices) { prices.uniq.size },
  "#round" => ->(prices) { prices.map { _1.round(1, :half_even) } },
  "#sqrt" => ->(prices) { prices.map { _1.sqrt(20).round(10) } },
  "#to_f" => ->(prices) { prices.map { _1.to_f } },
  "#to_i" => ->(prices) { prices.map { _1.to_i } },
  "#to_s" => ->(prices) { prices.map { _1.to_s("F") } }
}, size: 200

operations "BigDecimal, long: ", ->(size) { BigDecimal("0.#{"142857" * size}1") }, {
  "+" => ->(number) { (number + number).precision },
  "*" => ->(number) { (number * number).precision },
  "div" => ->(number) { number.div(number + 1, number.precision).precision }
}, size: 200
