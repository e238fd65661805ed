// What the system knows of a file: File::Stat, and the questions of FileTest that it answers.
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "runtime/core/file/file_area.h"
#include "runtime/core/io/system.h"
#include "runtime/object/bignum.h"
#include "runtime/object/module.h"
#include "runtime/packed/folder.h"

namespace rvm {
namespace {

using Status = struct statx;

struct Stat : Native {
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "File::Stat";

  const Status& get() const {
    if (!status) raise_error(classes.TypeError, "uninitialized File::Stat");
    return *status;
  }

  std::optional<Status> status;
};

Module* stat_class;

// `target` is a path or an IO. With an operation's name, failure raises.
std::optional<Status> find_status(Value target, int flags = 0, const char* operation = nullptr) {
  constexpr unsigned kWanted = STATX_BASIC_STATS | STATX_BTIME;
  Status status;
  const Value stream = target.is<String>() ? Value::nil() : try_convert(target, *classes.IO, "to_io"_sym);
  if (!stream.is_nil()) {
    auto& io = stream.as<IO>();
    if (statx(io.open_descriptor(), "", AT_EMPTY_PATH, kWanted, &status) < 0) io.fail(errno, "rb_io_stat");
    return status;
  }
  const Path path(target);
  if (packed::statx(path, flags, kWanted, &status) == 0) return status;
  if (operation != nullptr) check_call(-1, operation, path);
  return std::nullopt;
}

Status status_of_path(Value path, int flags, const char* operation) {
  return *find_status(to_path(path), flags, operation);
}

Status status_of_stream(IO& io) {
  io.flush_promptly();
  return *find_status(io);
}

Stat& make_stat(const Status& status) {
  auto& stat = make<Stat>(*stat_class);
  stat.status = status;
  return stat;
}

template <mode_t kType>
Value has_type(const Status& status) {
  return Value::boolean((status.stx_mode & S_IFMT) == kType);
}

template <mode_t kBit>
Value has_bit(const Status& status) {
  return Value::boolean((status.stx_mode & kBit) != 0);
}

template <mode_t kBit>
Value permissions_if(const Status& status) {
  return (status.stx_mode & kBit) != 0 ? Value::fixnum(status.stx_mode & 0777) : Value::nil();
}

bool is_own_group(gid_t group, gid_t main) { return group == main || group_member(group) != 0; }
Value is_owned(const Status& status) { return Value::boolean(status.stx_uid == geteuid()); }
Value is_group_owned(const Status& status) { return Value::boolean(is_own_group(status.stx_gid, getegid())); }
Value is_empty(const Status& status) { return Value::boolean(status.stx_size == 0); }
Value size_if_any(const Status& status) {
  return status.stx_size > 0 ? integer_from_unsigned(status.stx_size) : Value::nil();
}

template <int kAccess, bool kEffective>
bool permits(Stat& self) {
  const Status& status = self.get();
  const uid_t user = kEffective ? geteuid() : getuid();
  if (user == 0) return kAccess != X_OK || (status.stx_mode & 0111) != 0;
  if (status.stx_uid == user) return (status.stx_mode & kAccess << 6) != 0;
  return (status.stx_mode &
          (is_own_group(status.stx_gid, kEffective ? getegid() : getgid()) ? kAccess << 3 : kAccess)) != 0;
}

String& type_name(const Status& status) {
  switch (status.stx_mode & S_IFMT) {
    case S_IFREG: return make_ascii_string("file");
    case S_IFDIR: return make_ascii_string("directory");
    case S_IFLNK: return make_ascii_string("link");
    case S_IFIFO: return make_ascii_string("fifo");
    case S_IFCHR: return make_ascii_string("characterSpecial");
    case S_IFBLK: return make_ascii_string("blockSpecial");
    case S_IFSOCK: return make_ascii_string("socket");
    default: return make_ascii_string("unknown");
  }
}

template <statx_timestamp Status::*kField>
Value time_in(const Status& status) {
  if (kField == &Status::stx_btime && (status.stx_mask & STATX_BTIME) == 0) {
    raise_error(classes.NotImplementedError, "birthtime is unimplemented on this filesystem");
  }
  const statx_timestamp& time = status.*kField;
  return call(*classes.Time, "at"_sym, Value::integer(time.tv_sec), Value::fixnum(time.tv_nsec), "nsec"_sym);
}

dev_t device_of(const Status& status) { return makedev(status.stx_dev_major, status.stx_dev_minor); }
dev_t special_device_of(const Status& status) { return makedev(status.stx_rdev_major, status.stx_rdev_minor); }

template <auto kField>
Value number_in(Stat& self) {
  return integer_from_unsigned(self.get().*kField);
}

std::optional<int> compare(Stat& self, Value other) {
  if (!other.is<Stat>()) return std::nullopt;
  const auto key = [](const Stat& stat) {
    return std::pair(stat.get().stx_mtime.tv_sec, stat.get().stx_mtime.tv_nsec);
  };
  if (key(self) == key(other.as<Stat>())) return 0;
  return key(self) < key(other.as<Stat>()) ? -1 : 1;
}

std::string describe(Stat& self) {
  if (!self.status) return fmt::format("#<{}: uninitialized>", class_name_of(self));
  const Status status = self.get();
  std::string text = fmt::format(
      "#<{} dev=0x{:x}, ino={}, mode=0{:o}, nlink={}, uid={}, gid={}, rdev=0x{:x}, size={}, blksize={}, blocks={}, "
      "atime={}, mtime={}, ctime={}",
      class_name_of(self), device_of(status), status.stx_ino, status.stx_mode, status.stx_nlink, status.stx_uid,
      status.stx_gid, special_device_of(status), status.stx_size, status.stx_blksize, status.stx_blocks,
      inspect(time_in<&Status::stx_atime>(status)), inspect(time_in<&Status::stx_mtime>(status)),
      inspect(time_in<&Status::stx_ctime>(status)));
  return text + ">";
}

bool are_identical(Value first, Value second) {
  const std::optional<Status> left = find_status(first);
  const std::optional<Status> right = find_status(second);
  return left && right && device_of(*left) == device_of(*right) && left->stx_ino == right->stx_ino;
}

// Defines each question as a function of FileTest and of File, and as a method of File::Stat.
class Questions {
 public:
  ClassBuilder stat{stat_class};
  ClassBuilder file{classes.File};

  template <class Function>
  void add_function(const char* name, Function function) {
    test_.module_function(name, function);
    file.singleton_function(name, function);
  }

  void add_alias(const char* name, const char* existing) {
    for (ClassBuilder owner : {test_, test_.singleton(), file.singleton()}) owner.alias(name, existing);
  }

  template <Value (*kAnswer)(const Status&), RvmValue kIfMissing = RVM_FALSE>
  void add(const char* name) {
    stat.method(name, [](Stat& self) { return kAnswer(self.get()); });
    add_function(name, [](Value target) {
      const std::optional<Status> status = find_status(target);
      return status ? kAnswer(*status) : Value::from_bits(kIfMissing);
    });
  }

  template <int kAccess>
  void add_access(const char* name, const char* real_name) {
    stat.method(name, permits<kAccess, true>);
    stat.method(real_name, permits<kAccess, false>);
    add_function(name, [](Value path) { return packed::access(Path(path), kAccess, AT_EACCESS) == 0; });
    add_function(real_name, [](Value path) { return packed::access(Path(path), kAccess) == 0; });
  }

  template <statx_timestamp Status::*kField>
  void add_time(const char* name) {
    static const std::string operation = fmt::format("rb_file_s_{}", name);
    stat.method(name, [](Stat& self) { return time_in<kField>(self.get()); });
    file.method(name, [](IO& self) { return time_in<kField>(status_of_stream(self)); });
    file.singleton_function(name,
                            [](Value target) { return time_in<kField>(*find_status(target, 0, operation.c_str())); });
  }

 private:
  ClassBuilder test_{define_module(*classes.Object, "FileTest")};
};

void define_questions(Questions& questions) {
  questions.add<has_type<S_IFREG>>("file?");
  questions.add<has_type<S_IFDIR>>("directory?");
  questions.add<has_type<S_IFIFO>>("pipe?");
  questions.add<has_type<S_IFSOCK>>("socket?");
  questions.add<has_type<S_IFBLK>>("blockdev?");
  questions.add<has_type<S_IFCHR>>("chardev?");
  questions.add<has_bit<S_ISUID>>("setuid?");
  questions.add<has_bit<S_ISGID>>("setgid?");
  questions.add<has_bit<S_ISVTX>>("sticky?");
  questions.add<is_owned>("owned?");
  questions.add<is_group_owned>("grpowned?");
  questions.add<is_empty>("zero?");
  questions.add<size_if_any, RVM_NIL>("size?");
  questions.add<permissions_if<S_IROTH>, RVM_NIL>("world_readable?");
  questions.add<permissions_if<S_IWOTH>, RVM_NIL>("world_writable?");
  questions.add_access<R_OK>("readable?", "readable_real?");
  questions.add_access<W_OK>("writable?", "writable_real?");
  questions.add_access<X_OK>("executable?", "executable_real?");
  questions.add_time<&Status::stx_atime>("atime");
  questions.add_time<&Status::stx_mtime>("mtime");
  questions.add_time<&Status::stx_ctime>("ctime");
  questions.add_time<&Status::stx_btime>("birthtime");
  questions.add_alias("empty?", "zero?");
  questions.add_function("exist?", [](Value target) { return find_status(target).has_value(); });
  questions.add_function("identical?", are_identical);
  questions.add_function("size", [](Value target) { return find_status(target, 0, "rb_file_s_size")->stx_size; });
  questions.add_function("symlink?", [](Value path) {
    const std::optional<Status> status = find_status(to_path(path), AT_SYMLINK_NOFOLLOW);
    return status && S_ISLNK(status->stx_mode);
  });
}

void define_stat(ClassBuilder& stat) {
  stat.include(classes.Comparable);
  stat.allocator([](Module& klass) -> Value { return make<Stat>(klass); });
  stat.private_method("initialize",
                      [](Stat& self, Value path) { self.status = status_of_path(path, 0, "rb_stat_init"); });
  stat.private_method("initialize_copy", [](Stat& self, Stat& other) { self.status = other.status; });
  stat.method("dev", [](Stat& self) { return integer_from_unsigned(device_of(self.get())); });
  stat.method("rdev", [](Stat& self) { return integer_from_unsigned(special_device_of(self.get())); });
  stat.method("dev_major", number_in<&Status::stx_dev_major>);
  stat.method("dev_minor", number_in<&Status::stx_dev_minor>);
  stat.method("rdev_major", number_in<&Status::stx_rdev_major>);
  stat.method("rdev_minor", number_in<&Status::stx_rdev_minor>);
  stat.method("ino", number_in<&Status::stx_ino>);
  stat.method("mode", number_in<&Status::stx_mode>);
  stat.method("nlink", number_in<&Status::stx_nlink>);
  stat.method("uid", number_in<&Status::stx_uid>);
  stat.method("gid", number_in<&Status::stx_gid>);
  stat.method("size", number_in<&Status::stx_size>);
  stat.method("blksize", number_in<&Status::stx_blksize>);
  stat.method("blocks", number_in<&Status::stx_blocks>);
  stat.method("symlink?", [](Stat& self) { return has_type<S_IFLNK>(self.get()); });
  stat.method("ftype", [](Stat& self) -> String& { return type_name(self.get()); });
  stat.method("<=>", compare);
  stat.method("inspect", describe);
}

Value link_status_of_stream(IO& self) {
  self.open_descriptor();
  if (self.path.get().is_nil()) return Value::nil();
  return make_stat(status_of_path(self.path, AT_SYMLINK_NOFOLLOW, "rb_file_lstat"));
}

}  // namespace

void define_file_status() {
  stat_class = &define_class(*classes.File, "Stat", *classes.Object);
  heap::pin(stat_class);
  Questions questions;
  define_questions(questions);
  define_stat(questions.stat);
  ClassBuilder& file = questions.file;
  file.singleton_function("stat",
                          [](Value path) -> Stat& { return make_stat(status_of_path(path, 0, "rb_file_s_stat")); });
  file.singleton_function("lstat", [](Value path) -> Stat& {
    return make_stat(status_of_path(path, AT_SYMLINK_NOFOLLOW, "rb_file_s_lstat"));
  });
  file.singleton_function("ftype", [](Value path) -> String& {
    return type_name(status_of_path(path, AT_SYMLINK_NOFOLLOW, "rb_file_s_ftype"));
  });
  file.method("lstat", link_status_of_stream);
  file.method("size", [](IO& self) { return self.flush(), find_status(self)->stx_size; });
  ClassBuilder(classes.IO).method("stat", [](IO& self) -> Stat& { return make_stat(status_of_stream(self)); });
}

}  // namespace rvm
