// Faults in the toolchain, and scripts that upset the process: each may cost speed and nothing else.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include "test/support/catch.h"

#include "test/jit/manager/sandbox.h"

namespace rvm::jit {
namespace {

pid_t in_child(const std::function<bool()>& body) {
  const pid_t child = fork();
  if (child == 0) _exit(body() ? 0 : 1);
  return child;
}

bool succeeds(pid_t child) {
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

TEST_CASE_METHOD(Sandbox, "no working compiler means one warning", "[manager]") {
  std::string culprit = root + "/mock";
  SECTION("missing") { options.compiler = culprit; }
  SECTION("fails") { mock_compiler("exit 3"); }
  SECTION("is killed") { mock_compiler("kill -9 $$"); }
  SECTION("writes nothing") { mock_compiler("exit 0"); }
  SECTION("hangs") {
    options.timeout_seconds = 1;
    mock_compiler("sleep 60");
  }
  SECTION("writes garbage") {
    mock_compiler(GENERATE(R"(seq 999 >"$out"; exit)", R"(cc "$@"; truncate -s 900 "$out"; exit)"));
    culprit = "not a shared object";
  }
  SECTION("is writable by others") {
    mock_compiler("");
    chmod(culprit.c_str(), 0777);
  }
  SECTION("is replaced") {
    mock_compiler("");
    CHECK(answer(compile(7)) == 7);
    mock_compiler("true");
  }
  SECTION("has a bad TMPDIR") {
    culprit = root + "/bad";
    setenv("TMPDIR", culprit.c_str(), 1);
    SECTION("absent") {}
    SECTION("not a folder") { write_file(culprit, ""); }
    SECTION("writable by others") {
      mkdir(culprit.c_str(), 0700);
      chmod(culprit.c_str(), 0777);
    }
  }
  CHECK(!compile(1).failure.empty());
  CHECK(service->broken());
  CHECK(!compile(2).failure.empty());
  service->shutdown();
  CHECK_THAT(errors(), containing(culprit));
  CHECK(std::ranges::count(errors(), '\n') == 1);
  CHECK(list(temp).empty());
}

TEST_CASE_METHOD(Sandbox, "a passing accident is survived", "[manager]") {
  const std::string accident = GENERATE("kill -9 $$", "kill -9 $PPID; exit", R"(rm -r "$TMPDIR")");
  mock_compiler(R"(if mkdir "$root/once"; then )" + accident + "; fi");
  CHECK(answer(compile(1)) == 1);
  service->shutdown();
  CHECK(errors().empty());
  CHECK(list(temp).empty());
}

TEST_CASE_METHOD(Sandbox, "shutdown does not wait for a compiler", "[manager]") {
  gated_compiler();
  restart().submit(1, {unit(1)}, 1, 0);
  const int compiler = await_gated_compiler();
  service->shutdown();
  CHECK(list(temp).empty());
  CHECK(eventually([&] { return kill(compiler, 0) != 0; }));
  CHECK(errors().empty());
}

TEST_CASE_METHOD(Sandbox, "kill -9 and exec leave nothing behind", "[manager]") {
  gated_compiler();
  const bool by_exec = GENERATE(false, true);
  const pid_t child = in_child([&] {
    restart().submit(1, {unit(1)}, 1, 0);
    await_gated_compiler();
    return by_exec ? execlp("sleep", "sleep", "60", nullptr) : raise(SIGKILL);
  });
  const int compiler = await_gated_compiler();
  CHECK(eventually([&] { return list(temp).empty() && kill(compiler, 0) != 0; }));
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
}

// ThreadSanitizer can follow neither threads that start after a fork, nor a second table of descriptors.
#ifndef __SANITIZE_THREAD__
TEST_CASE_METHOD(Sandbox, "both sides of a fork finish the pending job", "[manager]") {
  options.store = false;
  gated_compiler();
  restart().submit(1, {unit(1)}, 1, 0);
  await_gated_compiler();
  service->before_fork();
  const pid_t child = in_child([&] {
    service->after_fork_child();
    const bool works = answer(await(1)) == 1 && answer(compile(2)) == 2;
    service->shutdown();
    return works;
  });
  service->after_fork_parent();
  open_gate();
  CHECK(answer(await(1)) == 1);
  CHECK(succeeds(child));
  CHECK(answer(compile(3)) == 3);
  CHECK(list(temp).size() == 1);
}

TEST_CASE_METHOD(Sandbox, "the script sees no child and no descriptor", "[manager]") {
  if (std::getenv("RVM_EMULATED") != nullptr) {
    WARN("Skipped: qemu-user makes no child without SIGCHLD");
    return;
  }
  CHECK(succeeds(in_child([&] {
    static volatile sig_atomic_t signalled;
    std::signal(SIGCHLD, [](int) { signalled = 1; });
    const int free_descriptor = Descriptor(dup(0)).get();
    const bool compiled = answer(compile(1)) == 1;
    const bool unseen = wait(nullptr) < 0 && errno == ECHILD && dup(0) == free_descriptor;
    service->shutdown();
    return compiled && unseen && !signalled;
  })));
}
#endif

TEST_CASE_METHOD(Sandbox, "the script may upset the process during a compilation", "[manager]") {
  gated_compiler();
  options.compiler = "./mock";
  CHECK(succeeds(in_child([&] {
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
    const rlimit two_gigabytes = {2UL << 30, 2UL << 30};
    setrlimit(RLIMIT_AS, &two_gigabytes);
#endif
    std::signal(SIGCHLD, SIG_IGN);
    if (chdir(root.c_str()) != 0) return false;
    restart();
    if (chdir("/") != 0 || clearenv() != 0) return false;
    service->submit(1, {unit(1)}, 1, 0);
    await_gated_compiler();
#ifndef __SANITIZE_THREAD__
    close_range(0, ~0U, 0);
#endif
    open_gate();
    const bool works = answer(await(1)) == 1 && answer(compile(2)) == 2;
    service->shutdown();
    return works;
  })));
  CHECK(list(temp).empty());
}

}  // namespace
}  // namespace rvm::jit
