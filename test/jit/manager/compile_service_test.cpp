// The compile service at work with a sound compiler: queueing, options and loading.
#include <atomic>
#include <csignal>
#include "test/support/catch.h"

#include "test/jit/manager/sandbox.h"

namespace rvm::jit {
namespace {

TEST_CASE_METHOD(Sandbox, "an unused service leaves no trace", "[manager]") {
  options.compiler = "/no/such/compiler";
  restart().shutdown();
  CHECK(list(temp).empty());
  CHECK(!exists(options.store_folder));
  CHECK(errors().empty());
}

TEST_CASE_METHOD(Sandbox, "units are compiled and loaded side by side", "[manager]") {
  options.threads = 2;
  static std::atomic<int> notified;
  service = std::make_unique<CompileService>(options, header, [] { ++notified; });
  service->warm_up();
  for (const int id : {1, 2, 3}) service->submit(id, {unit(id)}, id % 2 + 1, 0);
  for (const int id : {1, 2, 3}) service->wait_for(id);
  CHECK(service->pending_count() == 0);
  CHECK(notified == 3);

  const std::vector<CompileResult> results = service->take_finished();
  service->shutdown();
  REQUIRE(results.size() == 3);
  for (const CompileResult& result : results) CHECK(answer(result) == int(result.id));
  CHECK(list(temp).empty());
  CHECK(errors().empty());
}

TEST_CASE_METHOD(Sandbox, "the highest priority goes first, and cancelled jobs not at all", "[manager]") {
  gated_compiler();
  restart().submit(9, {unit(9)}, 1, 0);
  const int first_compiler = await_gated_compiler();
  for (const int id : {1, 2, 3, 4}) service->submit(id, {unit(id)}, 1, id);
  service->set_priority(1, 10);
  service->cancel(3);
  CHECK(service->pending_count() == 4);
  open_gate();
  REQUIRE(eventually([&] { return service->pending_count() == 0; }));

  std::vector<UnitId> order;
  for (const CompileResult& result : service->take_finished()) order.push_back(result.id);
  CHECK(order == std::vector<UnitId>{9, 1, 4, 2});
  CHECK(kill(first_compiler, 0) != 0);
}

TEST_CASE_METHOD(Sandbox, "cancelling a job kills its compiler", "[manager]") {
  gated_compiler();
  restart().submit(1, {unit(1)}, 1, 0);
  const int compiler = await_gated_compiler();
  service->cancel(1);
  CHECK(eventually([&] { return kill(compiler, 0) != 0; }));
  open_gate();
  CHECK(answer(compile(2)) == 2);
}

TEST_CASE_METHOD(Sandbox, "a bad unit fails alone", "[manager]") {
  restart().submit(1, {"int f(void) { return nothing; }"}, 1, 0);
  CHECK_THAT(await(1).failure, containing("nothing"));
  service->submit(2, {"int absent(void); int f(void) { return absent(); }"}, 1, 0);
  CHECK_THAT(await(2).failure, containing("undefined symbol: absent"));
  CHECK(answer(compile(3)) == 3);
  CHECK(errors().empty());
}

TEST_CASE_METHOD(Sandbox, "kept files are announced", "[manager]") {
  options.save_temps = true;
  restart().warm_up();
  REQUIRE(eventually([&] { return !list(temp).empty() && exists(list(temp)[0] + "/header-O1.h.gch"); }));
  CHECK(answer(compile(1)) == 1);
  service->shutdown();
  const std::string folder = list(temp).at(0);
  CHECK_THAT(errors(), containing(folder));
  CHECK_THAT(read_file(folder + "/unit1-1.c").value(), containing(unit(1)));
  CHECK(exists(folder + "/unit1-1.so"));
}

TEST_CASE_METHOD(Sandbox, "warnings and debugging reach the compiler", "[manager]") {
  options.warnings = options.debug = true;
  mock_compiler(R"sh(echo "$*")sh");
  restart().submit(1, {"int answer(void) { int narrow = 1L << 40; return narrow + 1; }"}, 2, 0);
  CHECK(answer(await(1)) == 1);
  CHECK_THAT(errors(), containing("overflow") && containing("-O0 -g"));
}

}  // namespace
}  // namespace rvm::jit
