require_relative "../../support/extension"
require_relative "../../support/jit"

def compiled(name, body, *flags)
  source = write_file("#{name}.c", "#include <ruby.h>\n#{body}\n")
  system("gcc", "-w", "-shared", "-fPIC", "-Wl,-z,now", *TestExtension::HEADERS, source, *flags, "-o", "#{name}.so", exception: true)
  File.expand_path("#{name}.so")
end

def load_error_of(path) = succeeding("-e", "begin; require ARGV[0]; rescue LoadError => e; print e.message; end", path).stdout

test "the real libruby is never mapped" do
  script = 'require "openssl"; p OpenSSL::Digest::SHA1.hexdigest("").size, File.read("/proc/self/maps").match?(%r{/usr/.*libruby})'
  assert_equal "40\nfalse\n", succeeding(script: script).stdout
end

test "an extension for another Ruby is refused, with the cause and the remedy" do
  compiled("empty", "", "-Wl,-soname,libruby.so.2.7")
  path = compiled("old", "void Init_old(void) {}", "-Wl,--no-as-needed", "./empty.so")
  assert_match(/\A#{path} was built for Ruby 2\.7, but the installed Ruby is \d\.\d: reinstall its gem/, load_error_of(path))
end

test "an extension that needs CRuby's insides is refused before it runs" do
  %w[rb_iseq_path ruby_current_vm_ptr onig_search].each do |name|
    path = compiled("deep", %(int inside(void) asm("#{name}"); void Init_deep(void) { inside(); }))
    assert_match(/\A#{path} needs #{name}, .*: run this program on CRuby/, load_error_of(path))
  end
end

test "a damaged extension, or one with no Init function, raises LoadError" do
  whole = File.binread(compiled("whole", ""))
  assert_match(/undefined symbol: Init_whole/, load_error_of("./whole.so"))
  assert_match(/cut\.so is cut short/, load_error_of(File.expand_path(write_file("cut.so", whole[0, 5000]))))
  assert_match(/text\.so/, load_error_of(File.expand_path(write_file("text.so", "not a library\n" * 9))))
end

test "a function that is not built raises with its name, even if the reference is weak" do
  compiled("early", <<~C)
    VALUE rb_not_built(void);
    __attribute__((weak)) VALUE rb_nor_this(void);
    static VALUE strong(VALUE self) { return rb_not_built(); }
    static VALUE weak(VALUE self) { return rb_nor_this(); }
    void Init_early(void) { rb_define_global_function("strong", strong, 0); rb_define_global_function("weak", weak, 0); }
  C
  script = 'require "./early"; %i[strong weak].each { |name| begin; send(name); rescue NotImplementedError => e; puts e.message; end }'
  assert_equal %w[rb_not_built rb_nor_this], succeeding(script: script).stdout.scan(/function (\w+) is not implemented/).flatten
end

test "a crash names the extension and shows the Ruby backtrace, after what was printed" do
  result = rvm("-r", TestExtension.probe, script: "def doomed = Probe.crash\nputs :before\ndoomed\n")
  refute result.success?
  assert_equal "before\n", result.stdout
  assert_match(/\[BUG\] Segmentation fault at 0x10 in the C extension \S+probe\.so\n.*Probe\.crash.*\n.*:1:in 'Object#doomed'/, result.stderr)
end

test "C code that recurses too deeply raises SystemStackError" do
  script = <<~RUBY
    Fiber.new { Probe.recurse(2000) }.resume # A megabyte.
    deep = -> { Probe.recurse(1 << 40) }
    [deep, -> { Thread.new { Thread.current.report_on_exception = false; deep.call }.join }, -> { Fiber.new(&deep).resume }].each do |place|
      place.call
    rescue SystemStackError
      print "raised "
    end
  RUBY
  assert_equal "raised " * 3, succeeding("-r", TestExtension.probe, script: script).stdout
end

test "data that is still alive is freed at the end" do
  script = "$boxes = [Probe::Box, Probe::GuardedBox, Probe::UntypedBox].map { _1.new.announce_end }"
  assert_equal "freed\n" * 3, succeeding("-r", TestExtension.probe, script: script).stdout
end

test "compiled code unwinds through C, and changes Arrays that C holds" do
  assert_compiled_run("[[1, 2, 3, 39], 39]", <<~RUBY, options: [*EAGER, "-r", TestExtension.probe])
    def hot(list, number)
      list << number << 0
      list.pop
      list[3] = number
      raise "stale" unless Probe.view_held == list
      list.pop
      Probe.ensuring(-> {}) { break number }
    end
    list = Probe.hold([1, 2, 3, 4])
    p [list, Array.new(40) { hot(list, _1) }.last]
  RUBY
end

test "FFI's way of finding free finds the allocator that made the memory" do
  script = <<~RUBY
    require "fiddle"
    libc = Fiddle.dlopen("libc.so.6")
    copy = Fiddle::Function.new(libc["strdup"], [Fiddle::TYPE_VOIDP], Fiddle::TYPE_VOIDP).call("text")
    print copy.to_s
    Fiddle::Function.new(libc["free"], [Fiddle::TYPE_VOIDP], Fiddle::TYPE_VOID).call(copy)
  RUBY
  assert_equal "text", succeeding(script: script).stdout
end

test "a Rational or a Complex can be read and made through CRuby's own layout" do
  compiled("parts", <<~C)
    struct Parts { struct RBasic basic; VALUE first, second; };
    VALUE rb_newobj_of(VALUE, VALUE);
    static VALUE swapped(VALUE self, VALUE number) {
      struct Parts* made = (struct Parts*)rb_newobj_of(CLASS_OF(number), BUILTIN_TYPE(number));
      RB_OBJ_WRITE(made, &made->first, ((struct Parts*)number)->second);
      rb_gc();
      RB_OBJ_WRITE(made, &made->second, ((struct Parts*)number)->first);
      return (VALUE)made;
    }
    void Init_parts(void) { rb_define_global_function("swapped", swapped, 1); }
  C
  script = 'require "./parts"; p [2r / 3, Rational(1, 2**70), Complex(1e300, 0.5r), 1i].map { swapped(_1) }, swapped(2r).frozen?'
  assert_equal "[(3/2), (1180591620717411303424/1), ((1/2)+1.0e+300i), (1+0i)]\ntrue\n", succeeding(script: script).stdout
end

test "debug_inspector finds a RubyVM to put its class in, and the debugger still loads" do
  compiled("inspector", <<~C)
    void Init_inspector(void) { rb_define_class_under(rb_path2class("RubyVM"), "DebugInspector", rb_cObject); }
  C
  write_file("debug_inspector.rb", 'require_relative "inspector.so"')
  script = 'require "./debug_inspector"; require "debug/session"; p RubyVM.constants'
  assert_equal "[:DebugInspector]\n", succeeding(script: script).stdout
end
