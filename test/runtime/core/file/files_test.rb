# File names, directories and Pathname.
require_relative "../../../support/scratch"

test "taking names apart and putting them together" do
  assert_equal %w[b /a], [File.basename("/a/b.rb/", ".*"), File.dirname("/a/b/c", 2)]
  assert_equal [".gz", ""], [File.extname("a.tar.gz"), File.extname(".rc")]
  assert_equal %w[a/b/c /x], [File.join("a/", ["/b", "c"]), File.expand_path("../x", "/a")]
  assert_equal [true, false], [File.fnmatch?("*.{c,h}", "a.h", File::FNM_EXTGLOB), File.fnmatch?("*", ".a")]
  assert_raises(ArgumentError) { File.exist?("a\0") }
end

test "what the system knows of a file" do
  in_scratch_folder do
    File.write("é", "abc", perm: 0o600)
    File.symlink("é", "link")
    File.utime(0, 86_400, "é")
    stat = File.stat("link")
    assert_equal [3, 0o100600, 86_400, "link"], [stat.size, stat.mode, stat.mtime.to_i, File.ftype("link")]
    assert File.identical?("é", File.realpath("link"))
    assert_raises(Errno::ENOENT, "No such file or directory @ rb_sysopen - none") { File.read("none") }
  end
end

test "globs give their files in order" do
  in_scratch_folder do
    %w[a a/b .hidden].each { |folder| Dir.mkdir(folder) }
    %w[z.c a.h a/b/x.h a/y.c .hidden/w.c].each { |file| File.write(file, "") }
    assert_equal %w[a/b/x.h a/y.c a.h z.c], Dir.glob("**/*.{c,h}")
    assert_equal [%w[z.c a.h], %w[a/ a/b/], %w[b y.c]], [Dir["*.{c,h}"], Dir["**/"], Dir.glob("*", base: "a")]
    assert_equal %w[.hidden/w.c a/y.c z.c], Dir.glob("**/*.c", File::FNM_DOTMATCH)
    assert_equal %w[b y.c], Dir.children("a").sort
    assert_raises(Errno::ENOTEMPTY) { Dir.rmdir("a") }
  end
end

test "Pathname as a value" do
  path = Pathname("/a/b.rb")
  assert_equal %w[/a/c /c /a/b.o], [path + "../c", path.join("x", "/c"), path.sub_ext(".o")].map(&:to_s)
  assert_equal %w[/a ../b.rb], [path.parent, path.relative_path_from("/a/x")].map(&:to_s)
  assert_equal %w[../b a/../b/], [Pathname("a/../../b/.").cleanpath, Pathname("a/.././b/").cleanpath(true)].map(&:to_s)
  assert_equal [%w[/ /a /a/b.rb], %w[a b.rb]], [path.descend.map(&:to_s), path.each_filename.to_a]
  assert_raises(ArgumentError) { path.relative_path_from("a") }
end

test "Pathname on the disk" do
  in_scratch_folder do
    file = Pathname("a/b").mkpath / "c.txt"
    file.write("one\n")
    assert_equal [["one\n"], [file], [file]], [file.readlines, file.dirname.children, Pathname("a").glob("**/*.txt")]
    file.delete
    assert_equal [false, true], [file.exist?, file.dirname.empty?]
  end
end
