// The code store: what is found again, what never is, and what happens to a damaged or unsafe one.
#include "jit/manager/code_store.h"

#include <sys/stat.h>
#include <unistd.h>

#include "test/support/catch.h"

#include "jit/manager/fault.h"
#include "test/jit/manager/sandbox.h"

namespace rvm::jit {
namespace {

using Kind = CodeStore::Kind;
using Creation = CodeStore::Creation;

constexpr uint64_t kCapacity = 10'000;

TEST_CASE_METHOD(Sandbox, "a stored precompiled header serves a later run", "[manager]") {
  options.compiler = GENERATE("gcc", "clang");
  restart().warm_up();
  REQUIRE(eventually([&] { return list(options.store_folder).size() == 1; }));
  restart();
  CHECK(answer(compile(1)) == 1);
  const std::string folder = list(temp).at(0);
  CHECK(exists(folder + "/header-O1.h.gch"));
  CHECK(!exists(folder + "/header.h"));
}

TEST_CASE_METHOD(Sandbox, "a store is made only to be written to", "[manager]") {
  CHECK(CodeStore::open(options.store_folder, kCapacity, Creation::None) == nullptr);
  CHECK(!exists(options.store_folder));
  REQUIRE(CodeStore::open(options.store_folder, kCapacity, Creation::Private)->write(Kind::Shelf, "key", "text"));

  const auto store = CodeStore::open(options.store_folder, kCapacity, Creation::None);
  CHECK(store->read(Kind::Shelf, "key") == "text");
  CHECK(!store->read(Kind::Library, "key"));
}

TEST_CASE_METHOD(Sandbox, "a damaged, cut or renamed entry is a miss", "[manager]") {
  const auto store = CodeStore::open(options.store_folder, kCapacity, Creation::Private);
  store->write(Kind::Shelf, "other", "other text");
  const std::string other = list(options.store_folder).at(0);
  std::string bytes = read_file(other).value();
  unlink(other.c_str());
  store->write(Kind::Shelf, "key", "some text");
  const std::string entry = list(options.store_folder).at(0);

  SECTION("renamed") {}
  SECTION("damaged") { (bytes = read_file(entry).value()).at(GENERATE(0, 10, 30)) ^= 1; }
  SECTION("cut") { bytes = read_file(entry).value().substr(0, GENERATE(0, 10, 30)); }
  write_file(entry, bytes);
  CHECK(!store->read(Kind::Shelf, "key"));
}

TEST_CASE_METHOD(Sandbox, "an unusable store is refused, and compiling goes on", "[manager]") {
  SECTION("not a folder") { write_file(options.store_folder, ""); }
  SECTION("writable by others") {
    mkdir(options.store_folder.c_str(), 0700);
    chmod(options.store_folder.c_str(), GENERATE(0770, 01777));
  }
  CHECK_THROWS_AS(CodeStore::open(options.store_folder, kCapacity, Creation::None), Fault);
  CHECK(answer(compile(1)) == 1);
  CHECK(list(options.store_folder).empty());
}

TEST_CASE_METHOD(Sandbox, "a full store evicts its own oldest entries", "[manager]") {
  const auto store = CodeStore::open(options.store_folder, kCapacity, Creation::Private);
  write_file(options.store_folder + "/notes", std::string(20'000, 'n'));
  for (int number = 0; number < 20; ++number) {
    store->write(Kind::Library, std::to_string(number), std::string(1000, 'x'));
    CHECK(store->read(Kind::Library, "0"));
    usleep(5000);  // File times are coarse.
  }
  CHECK(list(options.store_folder).size() <= 10);
  CHECK(store->contains(Kind::Library, "19"));
  CHECK(!store->contains(Kind::Library, "1"));
  CHECK(exists(options.store_folder + "/notes"));
}

}  // namespace
}  // namespace rvm::jit
