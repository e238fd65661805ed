# C extensions and shared libraries in a packed executable.

require_relative "../../support/extension"
require_relative "../../support/packing"

def compile_c(output, source, *flags)
  FileUtils.mkdir_p(File.dirname(output))
  system("gcc", "-w", "-shared", "-fPIC", *TestExtension::HEADERS, write_file("own/source.c", source), *flags, "-o", output,
         exception: true)
end

test "an extension brings the libraries that it needs, and they theirs" do
  compile_c("own/libs/libinner.so.1", "int inner(void) { return 41; }", "-Wl,-soname,libinner.so.1")
  compile_c("own/libs/libouter.so", "int inner(void); int outer(void) { return inner() + 1; }", "own/libs/libinner.so.1",
            "-Wl,-rpath,$ORIGIN")
  compile_c("project/answer.so", <<~C, "-Lown/libs", "-louter", "-Wl,-rpath,#{File.expand_path("own/libs")}")
    #include <ruby.h>
    int outer(void);
    void Init_answer(void) { rb_define_global_const("ANSWER", INT2NUM(outer())); }
  C
  write_project("main.rb" => "require_relative 'answer'; p ANSWER")
  assert_match(/Shared libraries +libinner\.so\.1, .*libouter\.so/, pack)
  assert_equal "42\n", tool_output
  assert_equal [], Dir.children(ENV.fetch("TMPDIR")) + Dir.children(ENV.fetch("XDG_CACHE_HOME"))
end

test "C code can read packed files and open packed libraries" do
  compile_c("project/plugin.so", "int number = 7;")
  compile_c("project/reader.so", <<~C)
    #include <ruby.h>
    #include <dlfcn.h>
    static VALUE line(VALUE self, VALUE path) {
      char text[20];
      FILE* file = fopen(StringValueCStr(path), "r");
      return file ? rb_str_new_cstr(fgets(text, sizeof text, file)) : Qnil;
    }
    static VALUE number(VALUE self, VALUE path) { return INT2NUM(*(int*)dlsym(dlopen(StringValueCStr(path), RTLD_NOW), "number")); }
    void Init_reader(void) { rb_define_global_function("line", line, 1); rb_define_global_function("number", number, 1); }
  C
  write_project("text" => "packed", "main.rb" => <<~'RUBY')
    require_relative "reader"
    p line("#{__dir__}/text"), line("#{__dir__}/none"), line("outside"), number("#{__dir__}/plugin.so")
  RUBY
  write_file("outside", "on disk")
  pack("--include=text", "--include=plugin.so")
  assert_equal %("packed"\nnil\n"on disk"\n7\n), tool_output
end

test "a library that Fiddle opens by name comes too" do
  compile_c("own/libs/libseven.so.1", "int seven(void) { return 7; }")
  write_project("main.rb" => <<~RUBY)
    require "fiddle"
    p Fiddle::Function.new(Fiddle.dlopen("libseven.so.1")["seven"], [], Fiddle::TYPE_INT).call
  RUBY
  pack(env: { "LD_LIBRARY_PATH" => File.expand_path("own/libs") })
  assert_equal "7\n", tool_output
end

test "the standard library's extensions come only when they are required" do
  write_project("main.rb" => "require 'optparse'")
  refute pack.include?("libcrypto")
  write_project("main.rb" => <<~RUBY)
    require "openssl"
    puts OpenSSL::HMAC.hexdigest("SHA1", "key", "text"), File.read("/proc/self/maps").scan(/lib(?:ssl|crypto)\\S*/)
  RUBY
  assert_match(/libcrypto\.so/, pack)
  assert_equal succeeding("project/main.rb").stdout.lines[0], tool_output
end
