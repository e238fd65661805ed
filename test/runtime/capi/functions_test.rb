# Each row is what a function gives, its name, its signature for Probe.call, and its arguments.

require_relative "../../support/extension"
require TestExtension.probe
require "stringio"
require "tempfile"

def assert_rows(rows)
  rows.each do |expected, name, *arguments|
    if Class === expected && expected <= Exception
      assert_raises(expected) { Probe.call(name, *arguments) }
    else
      assert_equal [name, expected], [name, Probe.call(name, *arguments)]
    end
  end
end

test "arrays and hashes" do
  assert_rows [
    [[2, 3], :rb_ary_subseq, "vvll", [1, 2, 3], 1, 9], [nil, :rb_ary_subseq, "vvll", [1], 2, 1],
    [3, :rb_ary_entry, "vvl", [1, 2, 3], -1], [[1, nil], :rb_ary_resize, "vvl", [1], 2], [2, :rb_ary_delete_at, "vvl", [1, 2], 1],
    [[2, 1], :rb_ary_rotate, "vvl", [1, 2], 1], [[1, 2], :rb_ary_sort, "vv", [2, 1]], [[1], :rb_ary_dup, "vv", [1]],
    ["1-2", :rb_ary_join, "vvv", [1, 2], "-"], [[5], :rb_ary_to_ary, "vv", 5], [[2], :rb_ary_aref, "vLv", [1, 1], [1, 2]],
    [FrozenError, :rb_ary_push, "vvv", [].freeze, 1], [IndexError, :rb_ary_store, "nvlv", [], -1, 1],
    [ArgumentError, :rb_ary_new_capa, "vl", -1], [7, :rb_hash_aref, "vvv", Hash.new(7), 1],
    [nil, :rb_hash_lookup, "vvv", Hash.new(7), 1], [2, :rb_hash_delete, "vvv", { 1 => 2 }, 1], [1, :rb_hash_size_num, "lv", { 1 => 2 }],
    [{ 1 => 2 }, :rb_hash_dup, "vv", { 1 => 2 }], [KeyError, :rb_hash_fetch, "vvv", {}, 1], ["a".hash, :rb_hash, "vv", "a"]
  ]
end

test "strings and symbols" do
  assert_rows [
    ["\0\0", :rb_str_new, "vsl", nil, 2], ["é", :rb_utf8_str_new_cstr, "vs", "é"], ["abab", :rb_str_cat, "vvT", +"ab", "ab"],
    ["aé", :rb_str_append, "vvv", +"a", "é"], ["a", :rb_str_resize, "vvl", +"abc", 1], ["c", :rb_str_drop_bytes, "vvl", +"abc", 2],
    ["é", :rb_str_substr, "vvll", "aéb", 1, 1], ["é", :rb_str_subseq, "vvll", "aéb", 1, 2], [3, :rb_str_strlen, "lv", "aéb"],
    [2, :rb_str_sublen, "lvl", "aéb", 3], [3, :rb_str_offset, "lvl", "aéb", 2], [%w[a b], :rb_str_split, "vvs", "a,b", ","],
    [-1, :rb_str_cmp, "ivv", "a", "b"], ["007", :rb_str_format, "vLv", [7], "%03d"], ["a", :rb_str_new_frozen, "vv", +"a"],
    ["a", :rb_interned_str_cstr, "vs", "a"], ["a", :rb_external_str_new_cstr, "vs", "a"], [nil, :rb_check_string_type, "vv", 1],
    [TypeError, :rb_str_to_str, "vv", 1], [FrozenError, :rb_str_modify, "nv", "a".freeze], [ArgumentError, :rb_str_new_cstr, "vs", nil],
    [ArgumentError, :rb_intern, "Is", "a\0b"], [:+, :rb_intern, "Is", "+"], [43, :rb_intern, "ls", "+"], ["+", :rb_id2name, "sl", 43],
    [:é, :rb_intern3, "ITe", "é", "UTF-8"], ["a", :rb_sym2str, "vv", :a], [:a=, :rb_id_attrset, "II", :a], [:a, :rb_to_symbol, "vv", "a"],
    [nil, :rb_check_symbol_cstr, "vTe", "never a symbol", "UTF-8"], [1, :rb_is_instance_id, "iI", :@a], [0, :rb_is_instance_id, "iI", :@@a]
  ]
  assert_equal "7   | 1.50|ff|ab|z|%|é|\"é\"|    é", Probe.formatted("é")
end

test "encodings" do
  latin = "é".encode("ISO-8859-1")
  assert_rows [
    [Encoding::EUC_JP, :rb_enc_find, "es", "eucjp"], [-1, :rb_enc_find_index, "is", "none"], [Encoding::US_ASCII, :rb_enc_get, "ev", :a],
    [1, :rb_to_encoding_index, "iv", "UTF-8"], ["é", :rb_enc_associate, "vve", "é".b, "UTF-8"], [nil, :rb_enc_compatible, "evv", "é", latin],
    [Encoding::CompatibilityError, :rb_enc_check, "evv", "é", latin], [latin, :rb_str_export_to_enc, "vve", "é", "ISO-8859-1"],
    ["€", :rb_str_conv_enc, "vvee", "€", nil, "ISO-8859-1"], ["?", :rb_str_encode, "vvvlv", "€", Encoding::US_ASCII, 0x20, nil],
    [-3, :rb_enc_precise_mbclen, "iRe", "\xE2", "UTF-8"], [2, :rb_enc_strlen, "lRe", "é€", "UTF-8"], ["€", :rb_enc_uint_chr, "vle", 0x20ac, "UTF-8"],
    [1 << 21, :rb_enc_str_coderange, "iv", "é"], [0, :rb_enc_str_asciionly_p, "iv", "é"], [Encoding::UTF_8, :rb_obj_encoding, "vv", "é"]
  ]
end

test "numbers" do
  assert_rows [
    [-2**63, :rb_num2long, "lv", -2**63], [RangeError, :rb_num2long, "lv", 2**63], [(2**64) - 1, :rb_num2ulong, "uv", -1],
    [RangeError, :rb_num2ulong, "uv", 2**64], [3, :rb_num2long, "lv", 3.9], [RangeError, :rb_num2long, "lv", 1e30],
    [TypeError, :rb_num2long, "lv", nil], [TypeError, :rb_num2ll, "lv", "1"], [RangeError, :rb_num2int, "lv", 2**31],
    [2**31, :rb_num2uint, "lv", 2**31], [RangeError, :rb_num2short, "lv", -40_000], [(2**64) - 1, :rb_ull2inum, "vl", -1],
    [255, :rb_cstr2inum, "vsl", "ff", 16], [ArgumentError, :rb_cstr_to_inum, "vsll", "1x", 10, 1], ["ff", :rb_big2str, "vvl", 255, 16],
    [Rational(1, 2), :rb_rational_new, "vvv", 2, 4], [Complex(1, 2), :rb_complex_new, "vvv", 1, 2], [3.5, :rb_num_coerce_bin, "vvvI", 1, 2.5, :+],
    [9, :rb_absint_size, "lvl", -2**64, 0], [1, :rb_absint_singlebit_p, "iv", -8], [nil, :rb_check_to_int, "vv", "1"],
    [ZeroDivisionError, :rb_num_zerodiv, "n"], [1.0, :rb_to_float, "vv", 1], [-1, :rb_cmpint, "ivvv", -5, 1, 2]
  ]
  assert_equal [1, "#{"\0" * 8}\1\2", 258], Probe.packed(258, 0x11)
  assert_equal [-1, "\xFE#{"\xFF" * 9}".b, -2], Probe.packed(-2, 0xa2)
  assert_equal [2, "\0" * 10, 0], Probe.packed(2**80, 0x22)
  assert_raises(TypeError) { Probe.doubled("1") }
end

test "objects and their variables" do
  object = Object.new
  assert_rows [
    [1, :rb_iv_set, "vvsv", object, "hidden", 1], [2, :rb_iv_set, "vvsv", object, "@shown", 2], [1, :rb_iv_get, "vvs", object, "hidden"],
    [[:@shown], :rb_obj_instance_variables, "vv", object], [2, :rb_ivar_count, "lv", object], [false, :rb_ivar_defined, "vvI", object, :@no],
    ["Object", :rb_obj_classname, "sv", object], [true, :rb_obj_is_kind_of, "vvv", 1, Numeric], [TypeError, :rb_obj_is_kind_of, "vvv", 1, 1],
    [[[1, 2]], :rb_convert_type, "vvlss", { 1 => 2 }, 7, "Array", "to_a"], [TypeError, :rb_convert_type, "vvlss", 1, 7, "Array", "to_ary"],
    [nil, :rb_check_convert_type, "vvlss", 1, 7, "Array", "to_ary"], [TypeError, :rb_check_type, "nvl", 1, 5], ["nil", :rb_inspect, "vv", nil],
    [1, :rb_respond_to, "ivI", 1, :succ], [:undef, :rb_check_funcall, "vvIL", 1, :nothing, []], [3, :rb_apply, "vvIv", 1, :+, [2]],
    [NoMethodError, :rb_funcallv_public, "vvIL", 1, :puts, []], [[7, 7], :rb_class_new_instance, "vLv", [2, 7], Array],
    [[2], :rb_funcall_with_block, "vvILv", [1], :map, [], :succ.to_proc], [3, :rb_funcallv_kw, "vvILl", 2.5, :round, [{ half: :up }], 1]
  ]
  $probe_shared = 4
  assert_equal [8, 4, 4], [$probe_doubled, $probe_fixed, Probe.call(:rb_gv_get, "vs", "probe_shared")]
  assert_raises(NameError) { $probe_fixed = 1 }
end

test "classes, constants and methods" do
  outer = Module.new
  klass = Probe.call(:rb_define_class_under, "vvsv", outer, "Inner", Object)
  mixin = Probe.call(:rb_define_module_under, "vvs", outer, "Mixin")
  assert_rows [
    [klass, :rb_define_class_under, "vvsv", outer, "Inner", Object], [TypeError, :rb_define_class_under, "vvsv", outer, "Inner", String],
    [TypeError, :rb_define_module_under, "vvs", outer, "Inner"], [nil, :rb_define_const, "nvsv", mixin, "SIZE", 3],
    [nil, :rb_include_module, "nvv", klass, mixin], [3, :rb_const_get, "vvI", klass, :SIZE], [0, :rb_const_defined_at, "ivI", klass, :SIZE],
    [NameError, :rb_const_get_from, "vvI", klass, :String], [nil, :rb_cv_set, "nvsv", klass, "@@count", 1], [1, :rb_cv_get, "vvs", klass, "@@count"],
    [NameError, :rb_cv_get, "vvs", klass, "count"], [File::Stat, :rb_path2class, "vs", "File::Stat"], [ArgumentError, :rb_path2class, "vs", "No::Such"],
    [nil, :rb_define_attr, "nvsll", klass, "size", 1, 1], [nil, :rb_define_alias, "nvss", klass, "length", "size"],
    [nil, :rb_undef_method, "nvs", klass, "size"], [0, :rb_method_boundp, "ivIl", klass, :size, 0], [1, :rb_mod_method_arity, "ivI", klass, :size=],
    [String, :rb_class_real, "vv", (+"").singleton_class], ["String", :rb_class_name, "vv", String]
  ]
  assert_equal 5, klass.new.tap { _1.size = 5 }.length
  Probe.call(:rb_undef_alloc_func, "nv", klass)
  assert_raises(TypeError) { klass.new }
end

test "errors and warnings" do
  assert_rows [
    [KeyError, :rb_raise, "nvs", KeyError, "lost"], [Errno::ENOENT, :rb_syserr_fail, "nls", 2, "file"], [EOFError, :rb_eof_error, "n"],
    [IO::EAGAINWaitReadable, :rb_readwrite_syserr_fail, "nlls", 0, 11, "read"], [NameError, :rb_name_error, "nIs", :name, "bad"],
    [FrozenError, :rb_frozen_error_raise, "nvs", 1, "cold"], [TypeError, :rb_exc_raise, "nv", 1], [LoadError, :rb_loaderror, "ns", "no"],
    [SystemExit, :rb_exit, "nl", 3], [NotImplementedError, :rb_notimplement, "n"], [LocalJumpError, :rb_need_block, "n"],
    [ArgumentError, :ruby_xmalloc2, "nll", 2**62, 8], [3, :rb_eval_string, "vs", "1 + 2"], [LoadError, :rb_require, "vs", "no/such/file"]
  ]
  $stderr = StringIO.new
  Probe.call(:rb_warn, "nsl", "%ld left", 3)
  assert_match(/functions_test.rb:\d+: warning: 3 left\n\z/, $stderr.string)
ensure
  $stderr = STDERR
end

test "structs, ranges, times and regexps" do
  pair = Probe::Pair.new(1, 2)
  assert_rows [
    [pair, :rb_struct_new, "vvvv", Probe::Pair, 1, 2], [2, :rb_struct_getmember, "vvI", pair, :right], [2, :rb_struct_size, "vv", pair],
    [NameError, :rb_struct_getmember, "vvI", pair, :middle], [1, :rb_struct_aref, "vvv", pair, 0], [5, :rb_struct_aref, "vvv", 1..5, 1],
    [1...2, :rb_range_new, "vvvl", 1, 2, 1], [Time.at(1, 5), :rb_time_new, "vll", 1, 5], [/a/i, :rb_reg_new_str, "vvl", "a", 1],
    [3, :rb_reg_search, "lvvll", /b/, "aéb", 0, 0], ["b", :rb_reg_nth_match, "vlv", 1, "ab".match(/a(b)/)], [1, :rb_reg_options, "iv", /a/i]
  ]
  assert_equal [[1, 3], nil, false], [1..-2, 9.., 1].map { Probe.stretch(_1, 5) }
  assert_equal [Time.at(5, 7, :nsec), 3600], Probe.time_again(Time.at(5, 7, :nsec)).then { [_1, _1.utc_offset] }
end

test "streams" do
  Tempfile.create do |file|
    assert_rows [
      [nil, :rb_io_puts, "vLv", [1, 2], file], [2, :rb_io_bufwrite, "lvT", file, "ab"], [file.fileno, :rb_io_descriptor, "iv", file],
      [file, :rb_io_flush, "vv", file], [0xc6, :rb_io_modestr_fmode, "is", "ab"]
    ]
    assert_equal "1\n2\nab", Probe.call(:rb_file_open, "vss", file.path, "r").read
  end
end

test "children, commands and random numbers" do
  child = spawn("exit 3")
  assert_rows [
    [child, :rb_waitpid, "illl", child, 0, 0], [-1, :rb_waitpid, "illl", child, 0, 0], [3, :rb_eval_cmd_kw, "vvvl", "1 + 2", [], 0],
    [3, :rb_method_call_with_block, "vLvv", [2], 1.method(:+), nil], [:undef, :rb_check_funcall_kw, "vvILl", 1, :nothing, [], 0],
    [Random.new(1).rand(10), :rb_random_ulong_limited, "lvl", Random.new(1), 9], [RangeError, :rb_num2fix, "vv", 2**62],
    ["a", :rb_reg_match_last, "vv", "a".match(/(a)(b)?/)], [false, :rb_reg_nth_defined, "vlv", 2, "a".match(/(a)(b)?/)]
  ]
end

test "st_table keeps its order through growth and deletion" do
  numbers = Array.new(500) { _1 * 7 % 90 }
  even = numbers.tally.select { |number, _| number.even? }
  assert_equal [*even, even.size], Probe.tally(numbers)
  assert_equal [1, nil], %w[ALPHA gone].map { Probe.find_ignoring_case(_1) }
end
