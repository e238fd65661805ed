#include "runtime/core/collection/recursion.h"

#include <algorithm>
#include <unordered_set>
#include <vector>

#include "runtime/core/collection/collection.h"
#include "runtime/interp/execution.h"

namespace rvm {
namespace {

struct Visit {
  Value object;
  Value other;
  Symbol operation;
  const ExecutionStacks* fiber;

  bool operator==(const Visit&) const = default;
};

struct VisitHash {
  size_t operator()(const Visit& visit) const { return visit.object.bits() * 31 + visit.other.bits(); }
};

constexpr size_t kMostVisitsToScan = 64;

// Marked, since a fiber that is abandoned during a visit leaves it here, and its address must not be used again.
std::vector<Visit> visits;
std::unordered_set<Visit, VisitHash> deep_visits;  // Those that came when `visits` was full.

auto find_visit(const Visit& visit) { return std::find(visits.rbegin(), visits.rend(), visit); }

bool begin_visit(Symbol operation, Value object, std::optional<Value> other) {
  check_stack_depth();
  const Visit visit{object, other.value_or(Value::nil()), operation, &running_stacks()};
  if (find_visit(visit) != visits.rend()) return false;
  if (visits.size() == kMostVisitsToScan || !deep_visits.empty()) return deep_visits.insert(visit).second;
  visits.push_back(visit);
  return true;
}

void end_visit(Symbol operation, Value object, std::optional<Value> other) {
  const Visit visit{object, other.value_or(Value::nil()), operation, &running_stacks()};
  const auto found = find_visit(visit);
  if (found == visits.rend()) {
    deep_visits.erase(visit);
  } else {
    visits.erase(std::next(found).base());
  }
}

}  // namespace

RecursionGuard::RecursionGuard(Symbol operation, Value object, Value other)
    : operation_(operation), object_(object), other_(other), recursive_(!begin_visit(operation, object, other)) {}

RecursionGuard::~RecursionGuard() {
  if (!recursive_) end_visit(operation_, object_, other_);
}

bool is_deep_in_visits() { return visits.size() > kMostVisitsToScan / 4; }

void define_recursion() {
  heap::add_roots([](Tracer& tracer) {
    for (const Visit& visit : visits) tracer.mark(visit.object);
    for (const Visit& visit : deep_visits) tracer.mark(visit.object);
  });
  define_primitive("begin_visit", begin_visit);
  define_primitive("end_visit", end_visit);
}

}  // namespace rvm
