# The sizes and limits of C types on the platform.

module RbConfig
  SIZEOF = {
    "char" => 1, "short" => 2, "int" => 4, "long" => 8, "long long" => 8, "void*" => 8, "size_t" => 8, "ssize_t" => 8,
    "off_t" => 8, "time_t" => 8, "ptrdiff_t" => 8, "intptr_t" => 8, "float" => 4, "double" => 8, "int8_t" => 1,
    "int16_t" => 2, "int32_t" => 4, "int64_t" => 8
  }.freeze

  widths = { "FIXNUM" => 63, "CHAR" => 8, "SHRT" => 16, "INT" => 32, "LONG" => 64, "LLONG" => 64, "INT8" => 8,
             "INT16" => 16, "INT32" => 32, "INT64" => 64, "INTPTR" => 64 }
  LIMITS = widths.each_with_object({}) do |(type, bits), limits|
    limits["#{type}_MAX"] = (1 << (bits - 1)) - 1
    limits["#{type}_MIN"] = -(1 << (bits - 1))
    limits["U#{type}_MAX"] = (1 << bits) - 1 unless type == "FIXNUM"
  end
  LIMITS.update("SIZE_MAX" => LIMITS["ULONG_MAX"], "SSIZE_MAX" => LIMITS["LONG_MAX"]).freeze
end
