// The code store: what is reused, what never is, and what happens to a damaged or unsafe one.
#include "jit/manager/code_store.h"

#include <sys/stat.h>
#include <unistd.h>

#include <catch2/catch.hpp>

#include "test/jit/manager/sandbox.h"

namespace rvm::jit {
namespace {

TEST_CASE_METHOD(Sandbox, "a later run needs no folder or compiler", "[manager]") {
  restart().warm_up();
  REQUIRE(eventually([&] { return list(options.store_folder).size() == 1; }));
  CHECK(!compile(1).from_store);

  restart().warm_up();
  const CompileResult first = compile(1);
  const CompileResult second = compile(1);
  CHECK(first.from_store);
  CHECK(!first.has_served_before);
  CHECK(second.has_served_before);
  CHECK(answer(first) == 1);
  CHECK(first.object.symbol("answer") != second.object.symbol("answer"));
  CHECK(list(temp).empty());
}

TEST_CASE_METHOD(Sandbox, "units that shared a file are found one by one", "[manager]") {
  const std::string neighbour = "int neighbour = RVM_POSITION;\n";
  restart().submit(1, {unit(1), neighbour}, 1, 0);
  await(1);

  const CompileResult second = restart().find_stored(neighbour, 1);
  REQUIRE(second.position == 1);
  CHECK(*static_cast<int*>(second.object.symbol("neighbour")) == 1);
  CHECK(answer(service->find_stored(unit(1), 1)) == 1);
  CHECK(!service->find_stored(unit(2), 1).object);
}

TEST_CASE_METHOD(Sandbox, "units that differ only in their branch hints share an entry", "[manager]") {
  header += "\n#define RVM_LIKELY(condition) (condition)\n";
  const auto testing = [](const std::string& test) {
    return "int answer(void) { if (" + test + ") return 7; return 8; }";
  };
  restart().submit(1, {testing("RVM_LIKELY(same(1))")}, 1, 0);
  await(1);

  CHECK(answer(restart().find_stored(testing("(same(1))"), 1)) == 7);
  CHECK(answer(service->find_stored(testing("RVM_UNLIKELY(same(1))"), 1)) == 7);
  CHECK(!service->find_stored(testing("RVM_LIKELY(same(0))"), 1).object);
}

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

TEST_CASE_METHOD(Sandbox, "stored code does not wait for a compiler", "[manager]") {
  gated_compiler();
  open_gate();
  compile(1);
  unlink((root + "/gate").c_str());
  restart().submit(2, {unit(2)}, 1, 100);
  CHECK(compile(1).from_store);
  CHECK(service->pending_count() == 1);
}

TEST_CASE_METHOD(Sandbox, "changed or damaged code is compiled again", "[manager]") {
  mock_compiler("");
  compile(1);
  service.reset();
  int level = 1;
  SECTION("flags") { level = 2; }
  SECTION("header") { header += "\n"; }
  SECTION("compiler") { mock_compiler("true"); }
  SECTION("no store") { options.store = false; }
  SECTION("damage") {
    const std::string entry = list(options.store_folder).at(0);
    std::string bytes = read_file(entry).value();
    bytes[bytes.size() / 2] ^= 1;
    write_file(entry, bytes);
  }
  const CompileResult result = compile(1, level);
  CHECK(!result.from_store);
  CHECK(answer(result) == 1);
  restart();
  CHECK(compile(1, level).from_store == options.store);
}

TEST_CASE_METHOD(Sandbox, "an unusable store is named and passed over", "[manager]") {
  SECTION("not a folder") { write_file(options.store_folder, ""); }
  SECTION("writable by others") {
    mkdir(options.store_folder.c_str(), 0700);
    chmod(options.store_folder.c_str(), GENERATE(0770, 01777));
  }
  CHECK(answer(compile(1)) == 1);
  service->shutdown();
  CHECK_THAT(errors(), Catch::Contains(options.store_folder));
  CHECK(list(options.store_folder).empty());
}

TEST_CASE_METHOD(Sandbox, "a full store evicts its own oldest entries", "[manager]") {
  CodeStore store(options.store_folder, 10'000);
  write_file(options.store_folder + "/notes", std::string(20'000, 'n'));
  const auto key = [](int number) { return digest({std::to_string(number)}); };
  for (int number = 0; number < 20; ++number) {
    store.write(key(number), std::string(1000, 'x'));
    CHECK(store.read(key(0)));
    usleep(5000);  // File times are coarse.
  }
  CHECK(list(options.store_folder).size() <= 10);
  CHECK(store.contains(key(19)));
  CHECK(!store.contains(key(1)));
  CHECK(exists(options.store_folder + "/notes"));
}

}  // namespace
}  // namespace rvm::jit
