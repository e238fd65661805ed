// The fixture for the toolchain's tests.
#include "test/jit/manager/sandbox.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

extern "C" int rvm_test_negate(int value) { return -value; }

namespace rvm::jit {

Sandbox::Sandbox() : real_stderr_(dup(STDERR_FILENO)), real_temp_(std::filesystem::temp_directory_path()) {
  root = real_temp_ + "/rvm test é.XXXXXX";
  if (!mkdtemp(root.data())) throw std::runtime_error("cannot create " + root);
  temp = root + "/tmp";
  mkdir(temp.c_str(), 0700);
  setenv("TMPDIR", temp.c_str(), 1);
  options.store_folder = root + "/store";
  dup2(Descriptor(open((root + "/stderr").c_str(), O_WRONLY | O_CREAT, 0600)).get(), STDERR_FILENO);
}

Sandbox::~Sandbox() {
  service.reset();
  dup2(real_stderr_.get(), STDERR_FILENO);
  setenv("TMPDIR", real_temp_.c_str(), 1);
  remove_folder(root);
}

CompileService& Sandbox::restart() {
  service.reset();
  service = std::make_unique<CompileService>(options, header, [] {});
  return *service;
}

std::string Sandbox::unit(int value) { return fmt::format("int answer(void) {{ return same({}); }}\n", value); }

int Sandbox::answer(const CompileResult& result) {
  void* function = result.object.symbol("answer");
  return function ? reinterpret_cast<int (*)()>(function)() : -1;
}

CompileResult Sandbox::await(UnitId id) {
  service->wait_for(id);
  for (CompileResult& result : service->take_finished()) {
    if (result.id == id) return std::move(result);
  }
  return {};
}

CompileResult Sandbox::compile(int value, int level) {
  if (!service) restart();
  service->submit(value, {unit(value)}, level, 0);
  return await(value);
}

void Sandbox::mock_compiler(const std::string& commands) {
  options.compiler = root + "/mock";
  write_file(options.compiler, fmt::format(R"(#!/bin/sh
root='{}'
for word; do [ "$last" = -o ] && out=$word; last=$word; done
{}
exec cc "$@"
)",
                                           root, commands));
  chmod(options.compiler.c_str(), 0700);
}

void Sandbox::gated_compiler() {
  mock_compiler(R"(echo $$ >"$root/pid"; until [ -e "$root/gate" ]; do sleep 0.01; done)");
}

int Sandbox::await_gated_compiler() {
  eventually([&] { return read_file(root + "/pid").value_or("").ends_with('\n'); });
  return std::stoi(read_file(root + "/pid").value());
}

void Sandbox::open_gate() { write_file(root + "/gate", ""); }

std::string Sandbox::errors() const { return read_file(root + "/stderr").value(); }

std::vector<std::string> Sandbox::list(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) paths.push_back(entry.path());
  return paths;
}

bool Sandbox::eventually(const std::function<bool()>& condition) {
  for (int tries = 0; tries < 4000 && !condition(); ++tries) usleep(5000);
  return condition();
}

}  // namespace rvm::jit
