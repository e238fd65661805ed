#include "runtime/capi/mirror/array_mirror.h"

#include <algorithm>

#include "runtime/capi/mirror/written_pages.h"
#include "runtime/object/mirror_hooks.h"

namespace rvm::capi {
namespace {

size_t elements_per_page() { return page_bytes() / sizeof(uintptr_t); }

struct ElementChange {
  ArrayMirror* mirror;
  const RvmValue* first;
  const RvmValue* end;
};

struct Loan {
  ArrayMirror* mirror;
  const void* borrower;
  long open_count;
};

std::vector<ElementChange>& changes = *new std::vector<ElementChange>;
std::vector<Loan>& loans = *new std::vector<Loan>;

Loan* loan_of(const ArrayMirror& mirror) {
  const auto found = std::ranges::find(loans, &mirror, &Loan::mirror);
  return found != loans.end() ? &*found : nullptr;
}

ArrayMirror& mirror_of_array(Array& array) { return static_cast<ArrayMirror&>(Mirror::of(array)); }

}  // namespace

bool has_loans = false;

class ArrayBookkeeping {
 public:
  static unsigned capacity_of(Array& array) { return mirror_of_array(array).real_capacity_; }

  // After many changes the Array goes unwatched, and they pay for translating all of it.
  static void note_change(Array& array, long first, long end) {
    ArrayMirror& mirror = mirror_of_array(array);
    const RvmValue* elements = mirror.source().elements;
    mirror.mark_stale();
    mirror.grows_at_front_ |= first == 0 && elements + 1 == mirror.window_;
    if (end == Array::kMaxLength || !mirror.is_within_window() || ++mirror.noted_changes_ > 8 + array.size() / 8) {
      mirror.needs_rebuilding_ = true;
      return;
    }
    if (first < end) changes.push_back({&mirror, elements + first, elements + end});
    mirror.watch();
  }

  static void apply_changes() {
    for (const auto& [mirror, first, end] : changes) {
      if (mirror->needs_rebuilding_) continue;
      const RvmValue* elements = mirror->source().elements;
      mirror->translate(std::max(first, elements), std::min(end, elements + mirror->source().length));
    }
    changes.clear();
  }

  static void take_back(ArrayMirror& mirror) {
    if (mirror.is_stale) refresh_mirrors();
    const long offset = mirror.fields.elements - mirror.translated_;
    const auto copy_page = [&](size_t page) {
      const long first = static_cast<long>(page * elements_per_page()) - offset;
      mirror.copy_back(std::max(first, 0L), std::min<long>(first + elements_per_page(), mirror.fields.length));
    };
    if (!each_written_page(mirror.translated_, copy_page)) mirror.copy_back(0, mirror.fields.length);
  }
};

// What C has written is not yet in the Array, and a boxed Float is never there.
void ArrayMirror::trace(Tracer& tracer) const {
  tracer.mark(object);
  tracer.mark_conservatively(&translated_, &translated_ + 1);
  if (has_boxed_floats_) tracer.mark_conservatively(fields.elements, fields.elements + fields.length);
}

bool ArrayMirror::is_within_window() const {
  return source().elements >= window_ && source().elements + source().length <= window_ + window_size_;
}

void ArrayMirror::watch() {
  if ((array().header.flags & RVM_ARRAY_WATCHED) != 0) return;
  real_capacity_ = std::exchange(source().capacity, 0);
  array().header.flags |= RVM_ARRAY_WATCHED;
}

void ArrayMirror::translate(const RvmValue* first, const RvmValue* end) {
  for (const RvmValue* element = first; element < end; ++element) {
    const VALUE translation = Value::from_bits(*element);
    translated_[element - window_] = translation.bits;
    if (!rvm_is_flonum(*element) || !translation.is_mirror()) continue;
    has_boxed_floats_ = true;
    write_barrier_for_all();
  }
}

void ArrayMirror::rebuild() {
  watch();
  const size_t front = grows_at_front_ ? source().length : 0;
  const size_t wanted = front + std::max(real_capacity_, source().length);
  if (wanted > window_size_ || wanted < window_size_ / 4) {
    stop_tracking_writes(translated_);
    // Writes to a long buffer are found by page.
    const size_t slack = wanted > elements_per_page() ? page_bytes() : 0;
    Buffer& buffer = Buffer::make((wanted + 1) * sizeof(uintptr_t) + 2 * slack);
    const auto start = reinterpret_cast<uintptr_t>(buffer.data<char>());
    translated_ = reinterpret_cast<uintptr_t*>(slack != 0 ? (start + slack - 1) & -slack : start);
    window_size_ = static_cast<uint32_t>(wanted);
    write_barrier(buffer);
  }
  window_ = source().elements - front;
  translate(source().elements, source().elements + source().length);
}

void ArrayMirror::refresh() {
  if (std::exchange(needs_rebuilding_, false) || !is_within_window()) rebuild();
  noted_changes_ = 0;
  fields = {source().length, source().length, translated_ + (source().elements - window_)};
}

bool ArrayMirror::try_store(long index, VALUE element) {
  RvmArray& own = source();
  const bool has_room = index >= 0 && index <= own.length && index < real_capacity_;
  if (!has_room || is_stale || (basic.flags & kFrozenFlag) != 0 || own.elements + index >= window_ + window_size_) {
    return false;
  }
  const Value value = element;
  if (value.is_flonum() && element.is_mirror()) return false;
  own.elements[index] = value.bits();
  array().write_barrier(value);
  fields.elements[index] = element.bits;
  if (index == own.length) fields.length = fields.capacity = ++own.length;
  return true;
}

void ArrayMirror::copy_back(long first, long end) {
  end = std::min(end, array().size());
  for (long index = first; index < end; ++index) {
    // Most immediates are the same on both sides.
    index = std::mismatch(fields.elements + index, fields.elements + end, source().elements + index).first -
            fields.elements;
    if (index == end) return;
    const Value value = VALUE::from_bits(fields.elements[index]);
    const Value element = array()[index];
    const bool is_same_float =
        value.is_float() && element.is_float() && rvm_bits(value.as_float()) == rvm_bits(element.as_float());
    if (value != element && !is_same_float) array().set(index, value);
  }
}

void ArrayMirror::lend(const void* borrower) {
  has_loans = true;
  if (Loan* loan = loan_of(*this)) {
    ++loan->open_count;
    return;
  }
  loans.push_back({this, borrower, 1});
  if (window_size_ > elements_per_page()) track_writes(translated_, window_size_ * sizeof(uintptr_t));
}

void ArrayMirror::end_loan() {
  if (Loan* loan = loan_of(*this)) --loan->open_count;
}

void take_back_loans(const void* finished_borrower) {
  for (const Loan& loan : loans) ArrayBookkeeping::take_back(*loan.mirror);
  std::erase_if(loans, [&](const Loan& loan) { return loan.open_count <= 0 || loan.borrower == finished_borrower; });
  has_loans = !loans.empty();
}

void apply_element_changes() { ArrayBookkeeping::apply_changes(); }

void start_mirroring_arrays() {
  mirror_hooks.capacity_of = ArrayBookkeeping::capacity_of;
  mirror_hooks.elements_changed = ArrayBookkeeping::note_change;
  heap::add_roots([](Tracer& tracer) {
    for (const Loan& loan : loans) {
      const CArray& lent = loan.mirror->fields;
      tracer.mark(loan.mirror);
      tracer.mark_conservatively(lent.elements, lent.elements + lent.length);
    }
  });
  heap::add_weak_cleaner([] {
    std::erase_if(changes, [](const ElementChange& change) { return !heap::is_marked(change.mirror); });
    stop_tracking_dead_buffers();
  });
}

}  // namespace rvm::capi
